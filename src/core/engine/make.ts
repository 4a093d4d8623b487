import { writeFileSync } from 'node:fs';
import type { MakerOutcome } from '../model/events.ts';
import { clip } from '../model/format.ts';
import { makeFolder, PRIVATE_FILE } from '../store/files.ts';
import { promptFile, turnFolder } from '../store/paths.ts';
import { withUserEdits } from '../workspace/baseline.ts';
import { openTrail } from '../workspace/maker-trail.ts';
import type { ConfiguredAgent } from './agents.ts';
import { invoke } from './invoke.ts';
import { writePrompt } from './prompt/prompt.ts';
import type { Attempt, Task } from './run.ts';

const LONGEST_MESSAGE = 8000;

/** Markdown around the word is tolerated: a missed call for help costs more than a needless one. */
const BLOCKED = /^[ \t>*_#`-]*blocked[*_`]*[ \t]*:[*_`]*(?![ \t]*(?:no|none|nothing|n\/a)\W*$)/im;

/** The maker's part of a turn, ending with a snapshot of what it left. */
export async function make(
  attempt: Attempt,
  configured: ConfiguredAgent,
  turn: number,
  task?: Task,
): Promise<MakerOutcome> {
  const { run, files } = attempt;
  const started = run.control.workMs();
  const { snapshots } = files;
  const before = files.latest.tree;
  const prompt = run.record.mask(writePrompt(run, configured, task));
  makeFolder(turnFolder(run.runFolder, turn));
  writeFileSync(promptFile(run.runFolder, turn), prompt, { mode: PRIVATE_FILE });

  const trail = openTrail(turn, configured.label.name === 'command' ? prompt : undefined);
  const { message, cut, fault, denied } = await invoke(attempt, { role: 'maker', configured, turn, prompt, trail });
  const ms = run.control.workMs() - started;
  const { edits, doubtful } = await files.record('maker', trail);
  // What the person saved meanwhile is no part of the maker's changes.
  const base = await withUserEdits(snapshots, before, edits);
  return {
    message: message.length > LONGEST_MESSAGE ? `…${message.slice(-LONGEST_MESSAGE)}` : message,
    question: questionIn(message),
    cut,
    fault,
    denied,
    ...(base !== before && { from: base }),
    snapshot: files.latest.tree,
    doubtful,
    changes: await snapshots.summarize(base, files.latest.tree),
    ms,
  };
}

export function questionIn(message: string): string | undefined {
  const flag = BLOCKED.exec(message);
  if (!flag) return undefined;
  return clip(message.slice(flag.index + flag[0].length).trim(), 2000) || 'It is blocked, and did not say why.';
}
