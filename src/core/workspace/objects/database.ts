import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../../store/files.ts';
import { type GitContext, GitError, orNull } from '../git.ts';
import { openBatch } from './batch.ts';
import { inStore } from './layout.ts';

type ObjectType = 'blob' | 'commit';

/** The store's objects, by id. Each kind of request goes to one long-lived git process. */
export interface Database {
  read(id: string): Promise<Buffer>;
  write(content: Buffer, type?: ObjectType): Promise<string>;
  close(): Promise<void>;
}

export function openDatabase(store: string, idleMs?: number): Database {
  const { read, close } = openObjects(inStore(store), notInStore, idleMs);
  const openWriter = (type: ObjectType) =>
    openBatch(inStore(store), ['hash-object', '-t', type, '-w', '--no-filters', '--stdin-paths'], measureLine, idleMs);
  const writers = { blob: openWriter('blob'), commit: openWriter('commit') };

  async function hashObject(content: Buffer, type: ObjectType): Promise<string> {
    // If a kill leaves this file behind, `git prune` knows it by its name and removes it.
    const file = `objects/tmp_${randomUUID()}`;
    try {
      writeFileSync(join(store, file), content, { mode: PRIVATE_FILE });
      return (await writers[type].ask(`${file}\n`)).toString().trim();
    } finally {
      rmSync(join(store, file), { force: true });
    }
  }

  /** Git does not write an object whose file exists, even if a power cut has left that file empty. */
  async function write(content: Buffer, type: ObjectType = 'blob'): Promise<string> {
    const id = await hashObject(content, type);
    if (await orNull(read(id))) return id;
    rmSync(join(store, 'objects', id.slice(0, 2), id.slice(2)), { force: true });
    return hashObject(content, type);
  }

  return {
    read,
    write,
    async close() {
      await Promise.all([close(), writers.blob.close(), writers.commit.close()]);
    },
  };
}

/** Reads the objects of any repository. `missing` words the error for one that it does not have. */
export function openObjects(context: GitContext, missing: (id: string) => GitError, idleMs?: number) {
  const { ask, close } = openBatch(context, ['cat-file', '--batch'], measureObject, idleMs);
  async function read(id: string): Promise<Buffer> {
    const answer = await ask(`${checkedId(id)}\n`);
    const start = answer.indexOf('\n') + 1;
    if (start === answer.length) throw missing(id);
    return answer.subarray(start, -1);
  }
  return { read, close };
}

/** Ids come from journals, and go into git's arguments and line-based input. */
export function checkedId(id: string): string {
  if (!/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(id)) throw notInStore(id);
  return id;
}

export function notInStore(id: string): GitError {
  return new GitError(`The snapshot store no longer holds ${id}: it was pruned or damaged.`);
}

function measureLine(received: Buffer): number | null {
  return received.indexOf('\n') + 1 || null;
}

/** `<id> <type> <size>`, the content and a newline; or the one line `<id> missing`. */
function measureObject(received: Buffer): number | null {
  const end = received.indexOf('\n');
  if (end === -1) return null;
  const size = received.toString('latin1', 0, end).split(' ')[2];
  return size === undefined ? end + 1 : end + 2 + Number(size);
}
