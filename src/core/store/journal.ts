import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Fact, type FromAttempt, JOURNAL_VERSION, type RunEvent } from '../model/events.ts';
import { applyEvent, foldRun } from '../model/fold.ts';
import { Refusal } from '../model/refusal.ts';
import type { RunState } from '../model/state.ts';
import { stateHome } from '../process/home.ts';
import { PRIVATE_FILE } from './files.ts';
import { appendLines, isDiskFull, tailLines } from './json-lines.ts';
import { isRunLive } from './lock.ts';
import { journalFile } from './paths.ts';

export interface Journal {
  /** On a full disk the event is held, and written with the next that fits. Only a lost ending throws. */
  append(fact: Fact & FromAttempt): RunEvent;
  close(): void;
}

/** Room on the disk that is held back from the start, so that a run which fills it can still say how it ended. */
const RESERVE_BYTES = 128 * 1024;

/** For the lock holder alone. It carries on after whatever the journal already holds, a torn line included. */
export function openJournal(runFolder: string): Journal {
  const reserve = join(runFolder, 'reserve');
  let seq = readJournal(runFolder).at(-1)?.seq ?? 0;
  const file = createJournalFile(runFolder, seq === 0 ? reserve : null);
  let unwritten: RunEvent[] = [];
  let isOpen = true;

  function append(fact: Fact): RunEvent {
    const event = stamp(fact, ++seq, new Date().toISOString());
    if (!isOpen) return event;
    const isEnding = fact.type === 'run.ended';
    if (isEnding) rmSync(reserve, { force: true });
    unwritten.push(event);
    if (file.append(unwritten) || (isEnding && file.append([event]))) unwritten = [];
    else if (isEnding) throw new Error(`The disk is full, so the ending could not be written to ${runFolder}.`);
    return event;
  }

  function close(): void {
    if (isOpen) file.close();
    isOpen = false;
  }

  return { append, close };
}

export function readJournal(runFolder: string): RunEvent[] {
  return tailLines<RunEvent>(journalFile(runFolder))()
    .map(({ value }) => value)
    .filter(isEvent);
}

/** A run whose runner is gone reads as interrupted, whether or not recovery has written that yet. */
export function readRun(runFolder: string): RunState | null {
  const state = foldRun(readJournal(runFolder));
  if (!state || state.ending || isRunLive(state.info.root, state.info.runId)) return state;
  // It may have ended and unlocked since it was read.
  const final = foldRun(readJournal(runFolder)) ?? state;
  return applyEvent(final, stamp(interruption(final), 0, final.updatedAt));
}

/** The ending of a run that was killed, from what its journal knows. */
export function interruption(state: RunState): Fact & { type: 'run.ended' } {
  const { info, turns, spend, startedAt, updatedAt } = state;
  // Working time is journalled at the end of a turn. Before the first, the events' own times are all that there is.
  const workMs = state.workMs || Math.max(0, Date.parse(updatedAt) - Date.parse(startedAt));
  const { costUsd, costBasis } = spend;
  const verdict = { outcome: 'stopped', reason: 'interrupted' } as const;
  return { type: 'run.ended', runId: info.runId, ...verdict, turns: turns.length, costUsd, costBasis, workMs };
}

export function stamp(fact: Fact, seq: number, at: string): RunEvent {
  return Object.assign({ type: fact.type, v: JOURNAL_VERSION, seq, at }, fact);
}

export function isEvent(value: Partial<RunEvent>): boolean {
  return typeof value.type === 'string' && typeof value.seq === 'number';
}

function createJournalFile(runFolder: string, reserve: string | null) {
  try {
    const file = appendLines(journalFile(runFolder));
    // Random, because a file system that compresses would hold nothing back for zeros.
    if (reserve) writeFileSync(reserve, randomBytes(RESERVE_BYTES), { mode: PRIVATE_FILE });
    return file;
  } catch (error) {
    if (!reserve || !isDiskFull(error)) throw error;
    rmSync(runFolder, { recursive: true, force: true });
    throw new Refusal('disk-full', `There is no room to record a run in ${stateHome()}. Free some disk space.`);
  }
}
