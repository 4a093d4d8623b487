import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { GitError } from '../git.ts';
import { ensureFile, inStore, objectFormat } from './layout.ts';
import { openSession } from './session.ts';

/** The store's objects. Reading is one long-lived `git cat-file`, and writing needs no process at all. */
export interface Database {
  read(id: string): Promise<Buffer>;
  write(type: 'blob' | 'tree' | 'commit', content: Buffer): string;
  close(): Promise<void>;
}

export function openDatabase(store: string, idleMs?: number): Database {
  const session = openSession(inStore(store), ['cat-file', '--batch'], measureObject, idleMs);
  const written = new Set<string>();
  let format: string | undefined;
  return {
    async read(id) {
      const answer = await session.ask(`${checkedId(id)}\n`);
      const start = answer.indexOf('\n') + 1;
      if (start === answer.length) throw notInStore(id);
      return answer.subarray(start, -1);
    },
    write(type, content) {
      format ??= objectFormat(store);
      const header = Buffer.from(`${type} ${content.length}\0`);
      const id = createHash(format).update(header).update(content).digest('hex');
      if (!written.has(id)) writeLoose(store, id, Buffer.concat([header, content]));
      written.add(id);
      return id;
    },
    close() {
      written.clear();
      return session.close();
    },
  };
}

/** Ids come from journals, and go into git's arguments and line-based input. */
export function checkedId(id: string): string {
  if (!/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(id)) throw notInStore(id);
  return id;
}

export function notInStore(id: string): GitError {
  return new GitError(`The snapshot store no longer holds ${id}: it was pruned or damaged.`);
}

/** A file that is already there is not taken on trust: it may be what a crash left of the object. */
function writeLoose(store: string, id: string, object: Buffer): void {
  const file = join(store, 'objects', id.slice(0, 2), id.slice(2));
  // Pruning spares what is recent.
  if (ensureFile(file, deflateSync(object, { level: 1 }))) utimesSync(file, new Date(), new Date());
}

/** `<id> <type> <size>`, the content and a newline; or the one line `<id> missing`. */
function measureObject(received: Buffer): number | null {
  const end = received.indexOf('\n');
  if (end === -1) return null;
  const size = received.toString('latin1', 0, end).split(' ')[2];
  return size === undefined ? end + 1 : end + 2 + Number(size);
}
