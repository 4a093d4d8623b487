import { posix } from 'node:path';
import type { Activity } from '../model/events.ts';
import { examine } from './disk.ts';
import { parentsOf } from './names.ts';

/** What a maker was seen to do in one turn. In the person's folder, a change that it does not explain is in doubt. */
export interface MakerTrail {
  turn: number;
  add(activity: Activity): void;
  explains(workTree: string, path: string): boolean;
}

const READING_TOOL = /^(read|view|grep|glob|ls|list|search|web|todo)/i;
/** Commands that write files which they do not name. */
const WRITING_COMMAND =
  /\b(npm|pnpm|yarn|bun|uv|poetry|pipenv|cargo|go|bundle|composer|dotnet) +(i|install|add|remove|uninstall|update|upgrade|lock|sync|get|mod|require)\b|--(fix|write)\b|\b(fmt|gofmt|black|format|generate|codegen|makemigrations|sed +-i|git +(mv|rm|apply|clean|stash)|rm +-\w*r\w*|mv)\s/;
/** An event reaches us a moment after what it tells of, and the file system's clock is coarse. */
const SLACK_MS = 1000;
const MOST_CHARACTERS = 500_000;

/** A command as maker reports no tool calls. What it printed, and the `prompt` that it was given, stand in for them. */
export function openTrail(turn: number, prompt?: string): MakerTrail {
  const writing: { from: number; to: number }[] = [];
  let seen = '';

  function add(activity: Activity): void {
    const now = Date.now();
    const running = writing.at(-1);
    if (running) running.to = Math.min(running.to, now + SLACK_MS);
    const isCall = activity.kind === 'tool' && !READING_TOOL.test(activity.name);
    if ((isCall || prompt !== undefined) && seen.length < MOST_CHARACTERS)
      seen += `${activity.text.replace(/\\+/g, '/')}\n`;
    if (isCall && WRITING_COMMAND.test(`${activity.text.split('\n')[0]} `))
      writing.push({ from: now - SLACK_MS, to: Infinity });
  }

  function explains(workTree: string, path: string): boolean {
    if (namesFile(seen, path) || (prompt !== undefined && isAbout(prompt, path))) return true;
    const at = changedAt(workTree, path);
    return writing.some(({ from, to }) => from <= at && at <= to);
  }

  return { turn, add, explains };
}

/** By its whole path, or from any folder above it. */
function namesFile(text: string, path: string): boolean {
  if (!text.includes(posix.basename(path))) return false;
  const shorter = parentsOf(path).map((parent) => literal(path.slice(parent.length + 1)));
  const names = [`(?<![\\w.-])${literal(path)}`, ...shorter.map((name) => `(?<![\\w./-])(\\./)?${name}`)];
  return new RegExp(`(${names.join('|')})(?![\\w/-]|\\.\\w)`).test(text);
}

/** A prompt that names `sum.test.js` or `test_sum.py` is about `sum.js` or `sum.py` too. */
function isAbout(prompt: string, path: string): boolean {
  const stem = literal(posix.parse(path).name);
  return namesFile(prompt, path) || new RegExp(`(?<![\\w-])(${stem}[._](test|spec)|test_${stem})\\b`).test(prompt);
}

/** For a deleted file it is when the folder that held it last changed. */
function changedAt(workTree: string, path: string): number {
  const found = [path, ...parentsOf(path).reverse(), '.'].values().map((each) => examine(workTree, each));
  return found.find((each) => each.kind !== 'absent')?.stats.ctimeMs ?? 0;
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
