import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../model/check.ts';
import type { DetailKind, DetailReply, DetailRequest, Details } from '../../model/page.ts';
import { Refusal } from '../../model/refusal.ts';
import type { RunState } from '../../model/state.ts';
import { readActivity } from '../../store/activity.ts';
import { readRun } from '../../store/journal.ts';
import { promptFile, runFolder } from '../../store/paths.ts';
import { readSnapshots, type SnapshotReader } from '../../workspace/reader.ts';
import { forReport } from './job.ts';

const MOST_BYTES = 8_000_000;

const readers = new Map<string, SnapshotReader>();

export function recordedRun(root: string, runId: string): RunState {
  const state = readRun(runFolder(root, runId));
  if (!state) throw new Refusal('no-run', `Run ${runId} is no longer in the history.`);
  return forReport(state);
}

/** One reader a root, so that a diff of a hundred files starts one git and not a hundred. An idle one holds nothing. */
export function sharedReader(root: string): SnapshotReader {
  const reader = readers.get(root) ?? readSnapshots(root);
  readers.set(root, reader);
  return reader;
}

/** One of the bulky parts of a run, at most about `mostBytes` of it. What cannot be read is a value, not an error. */
export async function readDetail<K extends DetailKind>(
  state: RunState,
  request: DetailRequest<K>,
  mostBytes = MOST_BYTES,
): Promise<DetailReply<K>> {
  try {
    return { value: (await read(state, request as DetailRequest, mostBytes)) as Details[K] };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { problem: code === 'ENOENT' ? 'This was not recorded.' : `This could not be read: ${message}` };
  }
}

export function logsOf(check: Check | null | undefined): string[] {
  return check?.conditions.flatMap(({ log }) => log ?? []) ?? [];
}

async function read(state: RunState, request: DetailRequest, mostBytes: number): Promise<Details[DetailKind]> {
  const folder = runFolder(state.info.root, state.info.runId);
  switch (request.kind) {
    case 'diff':
      return readDiff(state.info.root, request, mostBytes);
    case 'activity':
      return readActivity(folder, Number(request.turn));
    case 'prompt':
      return headAndTail(readFileSync(promptFile(folder, Number(request.turn)), 'utf8'), mostBytes);
    case 'log': {
      const logs = [state.firstCheck, ...state.turns.map((turn) => turn.check)].flatMap(logsOf);
      if (!logs.includes(request.file)) throw new Error('the run has no such log');
      return headAndTail(readFileSync(join(folder, request.file), 'utf8'), mostBytes);
    }
  }
}

async function readDiff(root: string, { from, to, path }: DetailRequest<'diff'>, maxBytes: number) {
  const snapshots = sharedReader(root);
  const changes = await snapshots.summarize(from, to);
  // A renamed file is only seen as one when both of its names are compared.
  const oldName = changes.files.find((file) => file.path === path)?.from;
  const paths = path === undefined ? undefined : [path, ...(oldName ? [oldName] : [])];
  const { text, truncated } = await snapshots.patch(from, to, { paths, maxBytes });
  return { changes, patch: text, truncated };
}

/** Whole lines only, so that a secret is never cut into a part that masking would not know. */
function headAndTail(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, text.lastIndexOf('\n', most / 4) + 1);
  const tail = text.slice(text.indexOf('\n', text.length - most * 0.75) + 1 || text.length);
  return `${head}[${text.length - head.length - tail.length} characters left out]\n${tail}`;
}
