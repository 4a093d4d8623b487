import type { Changes, FileChange } from '../../model/changes.ts';
import { git } from '../git.ts';
import { splitNames } from '../names.ts';
import { type Batch, openBatch } from './batch.ts';
import { checkedId, notInStore } from './database.ts';
import { inStore, storeFolder } from './layout.ts';
import type { TreeChange } from './trees.ts';

export interface PatchOptions {
  /** Files or folders; all of them if absent. */
  paths?: string[];
  maxBytes?: number;
}

const LISTED_FILES = 200;
const PATCH_BYTES = 64 * 1024 * 1024;
/** Few enough for the command line of Windows. */
const PATHS_PER_CALL = 100;
/** `diff-tree` echoes a line that names no object. No path holds two slashes in a row, so this marks an answer's end. */
const END = '//end\n';
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** What differs between two trees, from long-lived `git diff-tree` processes. */
export function openDiffs(store: string, idleMs?: number) {
  const measure = (received: Buffer) => (received.includes(END) ? received.indexOf(END) + END.length : null);
  const start = (...options: string[]) =>
    openBatch(inStore(store), ['diff-tree', '--stdin', '-r', '-z', '--raw', ...options], measure, idleMs);
  const [entries, summaries] = [start(), start('-M', '--numstat')];

  async function records(batch: Batch, from: string, to: string): Promise<string[]> {
    if (from === to) return [];
    const request = `${checkedId(from)} ${checkedId(to)}\n`;
    const answer = await batch.ask(request + END);
    if (answer.toString('latin1', 0, request.length) !== request) throw notInStore(`${from} or ${to}`);
    return splitNames(answer.subarray(request.length, -END.length));
  }

  async function summarize(from: string, to: string): Promise<Changes> {
    const files = parseSummary(await records(summaries, from, to));
    const total = (lines: 'added' | 'removed') => files.reduce((sum, file) => sum + (file[lines] ?? 0), 0);
    return {
      files: files.slice(0, LISTED_FILES),
      count: files.length,
      added: total('added'),
      removed: total('removed'),
    };
  }

  return {
    compare: async (from: string, to: string) => parseChanges(await records(entries, from, to)),
    summarize,
    async close() {
      await Promise.all([entries.close(), summaries.close()]);
    },
  };
}

/** The difference between two snapshots for `git apply`: whole, with binary files, and in the files' own encodings. */
export function exactPatch(root: string, from: string, to: string): Promise<Buffer> {
  return git(inStore(storeFolder(root)), ['diff-tree', '-r', '-p', '-M', '--binary', checkedId(from), checkedId(to)]);
}

/** A unified diff, cut at the end of a line if it is longer than `maxBytes`. */
export async function readPatch(
  store: string,
  from: string,
  to: string,
  { paths, maxBytes = PATCH_BYTES }: PatchOptions,
) {
  const args = ['diff-tree', '-r', '-p', '-M', checkedId(from), checkedId(to), '--'];
  let patch = Buffer.alloc(0);
  for (let at = 0; from !== to && at < (paths?.length ?? 1) && patch.length <= maxBytes; at += PATHS_PER_CALL) {
    const some = paths?.slice(at, at + PATHS_PER_CALL) ?? [];
    patch = Buffer.concat([patch, await git(inStore(store), [...args, ...some], { maxBytes })]);
  }
  const truncated = patch.length > maxBytes;
  const end = truncated ? patch.subarray(0, maxBytes).lastIndexOf('\n') + 1 : patch.length;
  return { text: patch.toString('utf8', 0, end), truncated };
}

/** Two records for each file: `:<old mode> <new mode> <old id> <new id> <status>`, and then its path. */
function parseChanges(records: string[]): TreeChange[] {
  const entry = (mode = '', id = '') => (mode === '000000' ? null : { mode, id });
  return records.flatMap((path, at) => {
    if (at % 2 === 0) return [];
    const [oldMode, newMode, oldId, newId] = records[at - 1]?.slice(1).split(' ') ?? [];
    return { path, before: entry(oldMode, oldId), after: entry(newMode, newId) };
  });
}

/** First a status and its paths for each file, then the line counts in the same order. A rename has two paths. */
function parseSummary(records: string[]): FileChange[] {
  const files: FileChange[] = [];
  let at = 0;
  const next = () => records[at++] ?? '';
  while (records[at]?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const from = status === 'renamed' ? { from: next() } : {};
    files.push({ path: next(), status, ...from, added: null, removed: null });
  }
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (added !== '-') Object.assign(file, { added: Number(added), removed: Number(removed) });
    if (file.status === 'renamed') at += 2;
  }
  return files;
}
