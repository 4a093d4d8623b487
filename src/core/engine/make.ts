import { writeFileSync } from 'node:fs';
import type { MakerOutcome } from '../model/events.ts';
import { clip } from '../model/format.ts';
import type { ListItem } from '../proof/conditions/checklist/item.ts';
import { makeFolder, PRIVATE_FILE } from '../store/files.ts';
import { promptFile, turnFolder } from '../store/paths.ts';
import type { Member } from './agents.ts';
import { snapshot } from './files.ts';
import { invoke } from './invoke.ts';
import { writePrompt } from './prompt/prompt.ts';
import type { Run } from './run.ts';

const LONGEST_MESSAGE = 8000;

/** Markdown around the word is tolerated: a missed call for help costs more than a needless one. */
const BLOCKED = /^[ \t>*_#`-]*blocked[*_`]*[ \t]*:[*_`]*(?![ \t]*(?:no|none|nothing|n\/a)\W*$)/im;

/** The maker's part of a turn, ending with a snapshot of what it left. */
export async function make(run: Run, member: Member, turn: number, item?: ListItem): Promise<MakerOutcome> {
  const started = run.control.workMs();
  const { snapshots, origin } = run.guard;
  const before = run.files.tree;
  const prompt = run.record.mask(writePrompt(run, member, turn, item));
  makeFolder(turnFolder(run.runFolder, turn));
  writeFileSync(promptFile(run.runFolder, turn), prompt, { mode: PRIVATE_FILE });

  const { message, cut, fault, denied } = await invoke(run, { role: 'maker', member, turn, prompt });
  const ms = run.control.workMs() - started;
  await snapshot(run, 'maker');
  // What the person saved meanwhile has moved the origin, and is no part of the maker's changes.
  const saved = await snapshots.compare(origin, run.guard.origin);
  const base =
    saved.length > 0 ? await snapshots.overlay(before, new Map(saved.map(({ path, after }) => [path, after]))) : before;
  return {
    message: message.length > LONGEST_MESSAGE ? `…${message.slice(-LONGEST_MESSAGE)}` : message,
    question: questionIn(message),
    cut,
    fault,
    denied,
    snapshot: run.files.tree,
    changes: await snapshots.summarize(base, run.files.tree),
    ms,
  };
}

export function questionIn(message: string): string | undefined {
  const flag = BLOCKED.exec(message);
  if (!flag) return undefined;
  return clip(message.slice(flag.index + flag[0].length).trim(), 2000) || 'It is blocked, and did not say why.';
}
