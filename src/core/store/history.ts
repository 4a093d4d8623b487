import { resolve, sep } from 'node:path';
import type { Ending, Outcome, RunEvent, RunInfo } from '../model/events.ts';
import { foldRun } from '../model/fold.ts';
import { listSome } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import { listFolder } from './files.ts';
import { interruption, readJournal } from './journal.ts';
import { readEnds } from './json-lines.ts';
import { liveRuns } from './lock/holders.ts';
import { journalFile, runsFolder } from './paths.ts';

export interface RunRecord extends Pick<Ending, 'turns' | 'costUsd' | 'costBasis'> {
  type: 'run.ended';
  runId: string;
  /** Both are `null` while the run is live. */
  outcome: Outcome | null;
  reason: Ending['reason'] | null;
  loop: string;
  startedAt: string;
  endedAt: string | null;
  live: boolean;
  goal: string;
  loopFile: string | null;
  folder: string;
  root: string;
  runFolder: string;
  trigger: RunInfo['trigger'];
  continues: string | null;
  against?: RunInfo['against'];
  worktree?: string;
}

export interface RunFilter {
  limit?: number;
  /** Only runs older than the one with this id. */
  before?: string;
  /** Only runs that started at or after this ISO time. */
  since?: string;
  /** Only runs of this workspace folder. */
  folder?: string;
}

/** Newest first. */
export function listRuns(root: string, { limit = Infinity, before, since = '', folder }: RunFilter = {}): RunRecord[] {
  const records: RunRecord[] = [];
  const wanted = (runId: string) => before === undefined || runId < before;
  for (const record of eachRun(root, wanted)) {
    if (records.length >= limit || record.startedAt < since) break;
    if (folder === undefined || isSameFolder(record.folder, folder)) records.push(record);
  }
  return records;
}

/** The run with this id or start of an id. Without one, the latest run of `folder`. */
export function findRun(root: string, idOrPrefix?: string, folder?: string): RunRecord {
  if (!idOrPrefix) {
    const [latest] = listRuns(root, { limit: 1, folder });
    if (latest) return latest;
    throw new Refusal('no-run', `There is no run yet in ${folder ?? root}. Start one with \`donewhen run\`.`);
  }
  const prefix = idOrPrefix.toLowerCase();
  const matches = [...eachRun(root, (runId) => runId.toLowerCase().startsWith(prefix))];
  const found = matches.length === 1 ? matches[0] : matches.find(({ runId }) => runId === idOrPrefix);
  if (found) return found;
  const ids = listSome(matches.map(({ runId }) => runId));
  if (matches.length > 1) throw new Refusal('ambiguous-run', `"${idOrPrefix}" could be ${ids}. Give more of the id.`);
  throw new Refusal('no-run', `There is no run "${idOrPrefix}" in ${root}. \`donewhen history\` lists the runs.`);
}

/** Of a run that has ended, only the first and last lines are read. `null` if it never started. */
export function readRecord(runFolder: string, isLive: boolean): RunRecord | null {
  const [first, last] = readEnds<RunEvent>(journalFile(runFolder));
  if (first?.type !== 'run.started') return null;
  if (last?.type === 'run.ended') return toRecord(runFolder, first, last, last.at);

  const state = foldRun(readJournal(runFolder));
  if (!state) return null;
  const record = toRecord(runFolder, first, state.ending ?? interruption(state), state.updatedAt);
  return isLive && !state.ending ? { ...record, outcome: null, reason: null, endedAt: null, live: true } : record;
}

function* eachRun(root: string, wanted: (runId: string) => boolean): Generator<RunRecord> {
  // In this order, because a run is locked before its journal begins and until after it ends.
  const folder = runsFolder(root);
  const runIds = listFolder(folder).filter(wanted).reverse();
  const live = liveRuns(root);
  for (const runId of runIds) {
    const record = readRecord(folder + sep + runId, live.has(runId));
    if (record) yield record;
  }
}

function toRecord(runFolder: string, start: RunInfo & { at: string }, ending: Ending, endedAt: string): RunRecord {
  const { runId, loop, goal, loopFile, folder, root, trigger, continues, against, worktree, at: startedAt } = start;
  const { outcome, reason, turns, costUsd, costBasis } = ending;
  const result = { type: 'run.ended' as const, runId, outcome, reason, turns, costUsd, costBasis };
  const place = { loopFile, folder, root, runFolder };
  return {
    ...result,
    loop,
    startedAt,
    endedAt,
    live: false,
    goal,
    ...place,
    trigger,
    continues,
    ...(against && { against }),
    ...(worktree && { worktree }),
  };
}

function isSameFolder(a: string, b: string): boolean {
  if (a === b) return true;
  return process.platform === 'win32' ? resolve(a).toLowerCase() === resolve(b).toLowerCase() : a === resolve(b);
}
