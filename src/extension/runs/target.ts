import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunRecord } from '../../core/store/history.ts';
import { plain } from '../text/plain.ts';
import { runIcon, summarizeRun, whenStarted } from './labels.ts';

/** What commands that act on a run take. The nodes of the History view are these too. */
export interface RunRef {
  root: string;
  runId: string;
}

/** A run, or one of its turns, or one file in either. */
export interface RunPart extends RunRef {
  turn?: number;
  path?: string;
  /** The person has the run's evidence in front of them, and needs no dialog that repeats it. */
  reviewed?: boolean;
}

export const NO_RUNS = 'No loop has run here yet.';

export function isRunRef(value: unknown): value is RunRef {
  const { root, runId } = (value ?? {}) as Partial<RunRef>;
  return typeof root === 'string' && typeof runId === 'string';
}

/** The run that a command was given, or the only candidate, or the one that the person picks. */
export async function pickRun(
  given: unknown,
  candidates: () => RunRecord[],
  words: { question?: string; none: string },
): Promise<RunPart | undefined> {
  if (isRunRef(given)) return given;
  const records = candidates();
  if (records.length === 0) throw new Refusal('no-run', words.none);
  if (records.length === 1) return records[0];
  const items = records.map((record) => ({
    label: plain(record.loop),
    description: `${summarizeRun(record)} · ${whenStarted(record)}`,
    iconPath: runIcon(record),
    record,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: words.question, matchOnDescription: true }))?.record;
}
