import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { GitError, git, gitLine } from '../git.ts';
import { joinNames, splitNames } from '../names.ts';
import { checkedId, notInStore } from './database.ts';
import { inStore } from './layout.ts';

/** A file or link in a snapshot: git's mode (`100644`, `100755`, `120000`) and the id of its bytes. */
export interface Entry {
  mode: string;
  id: string;
}

/** By path. `null` is absent. */
export type Entries = Map<string, Entry | null>;

export interface TreeChange {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

/** A turn asks about the same few trees again and again. */
const CACHED_ANSWERS = 8;

export function sameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Every file of a tree, by path. */
export async function listTree(store: string, tree: string): Promise<ReadonlyMap<string, Entry>> {
  const listing = await git(inStore(store), ['ls-tree', '-r', '-z', checkedId(tree)]).catch((error) => {
    throw error instanceof GitError && /not a tree|could not read/i.test(error.message) ? notInStore(tree) : error;
  });
  return parseEntries(listing);
}

/** What `ls-tree -z` or `ls-files -z --stage` prints. Each record starts with the mode, and has the id before its tab. */
export function parseEntries(listing: Buffer): Map<string, Entry> {
  const files = splitNames(listing).map((record): [string, Entry] => [
    record.slice(record.indexOf('\t') + 1),
    { mode: record.slice(0, 6), id: /[0-9a-f]{40,}/.exec(record)?.[0] ?? '' },
  ]);
  return new Map(files);
}

/** Writes the tree that `tree` would be with these entries. A file replaces a folder of its name, and the reverse. */
export async function overlayTree(store: string, tree: string, entries: Entries): Promise<string> {
  // If a kill leaves this index behind, `git prune` knows it by its name and removes it.
  const index = join(store, 'objects', `tmp_${randomUUID()}`);
  const context = inStore(store, { GIT_INDEX_FILE: index });
  const absent = { mode: '0', id: '0'.repeat(tree.length) };
  const records = [...entries].map(([path, entry]) => `${(entry ?? absent).mode} ${(entry ?? absent).id}\t${path}`);
  try {
    await git(context, ['read-tree', checkedId(tree)]);
    await git(context, ['update-index', '-z', '--index-info'], { input: joinNames(records) });
    return await gitLine(context, ['write-tree']);
  } finally {
    rmSync(index, { force: true });
  }
}

/** Remembers the latest answers about trees, which never change. A failure is not remembered. */
export function treeCache<T>() {
  const answers = new Map<string, Promise<T>>();
  return {
    get(key: string, compute: () => Promise<T>): Promise<T> {
      const answer = answers.get(key) ?? compute();
      answer.catch(() => answers.delete(key));
      answers.delete(key);
      answers.set(key, answer);
      for (const oldest of [...answers.keys()].slice(0, -CACHED_ANSWERS)) answers.delete(oldest);
      return answer;
    },
    clear: () => answers.clear(),
  };
}
