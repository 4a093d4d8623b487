import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../model/refusal.ts';
import { stateHome } from '../../process/home.ts';
import { type Identity, identify } from '../../process/identity.ts';
import { errorCode, listFolder, makeFolder, PRIVATE_FILE, readJson, realPath, writeJson } from '../../store/files.ts';
import { nameFor, shortHash } from '../../store/paths.ts';
import { isWindows } from '../git.ts';
import { storeFolder } from '../objects/layout.ts';
import { viewPaths } from '../scan/view.ts';
import { removeAll } from './folders.ts';
import { SURROUNDINGS } from './links.ts';
import { type CopyRequest, type CopyResult, updateCopy } from './update.ts';

export interface Copy {
  /** Stands in for the root. */
  path: string;
  /** For `indexOf`, to take snapshots of the root while another run has its lock. */
  sourceIndex: string;
  /** Refuses with `no-copy` when the project cannot be copied, or only too slowly. */
  update(request: CopyRequest): Promise<CopyResult>;
  /** Gives it back to the pool, warm. */
  release(): void;
  /** It holds work that is nowhere else, so it is never reused or pruned. */
  keep(): void;
}

/** A slot is the folder that holds one copy and what is known about it. It is free while it has no lease. */
const LEASE = 'lease.json';
const USAGE = 'usage.json';
const DISCARDED = '.discarded-';

type Lease = { owner: Identity } | { kept: true };

interface Usage {
  root: string;
  bytes: number;
  usedAt: number;
}

const MOST_AGE_MS = 14 * 24 * 3600_000;
const MOST_FREE_BYTES = 10 * 1024 ** 3;

/** The free copy of this project that was used last, or a new and empty one. Nobody else gets it until it is released. */
export function leaseCopy(root: string): Copy {
  const slot = latestFirst(slotsOf(root)).find(({ slot }) => tryLease(slot))?.slot ?? newSlot(root);
  const path = makeFolder(copyIn(slot, root));
  let bytes = readJson<Usage>(join(slot, USAGE))?.bytes ?? 0;
  let isHeld = true;
  const noteUsage = () => writeJson(join(slot, USAGE), { root, bytes, usedAt: Date.now() } satisfies Usage);
  const ending = (end: (slot: string) => void) => () => {
    if (isHeld) end(slot);
    isHeld = false;
  };
  return {
    path,
    sourceIndex: slot,
    async update(request) {
      if (!isHeld) throw new Error(`The copy at ${path} is no longer leased.`);
      const { size, ...result } = await updateCopy(slot, path, request);
      bytes = size;
      noteUsage();
      return result;
    },
    release: ending(free),
    keep: ending(markKept),
  };
}

/** For recovery. A dead process's copies stay leased until then, since one may hold the only version of a maker's work. */
export function releaseCopiesOf(root: string, owner: Identity, keep: string[] = []): void {
  for (const slot of slotsOf(root)) {
    if (!isDeepStrictEqual(readJson<Lease>(join(slot, LEASE)), { owner })) continue;
    if (keep.includes(copyIn(slot, root))) markKept(slot);
    else free(slot);
  }
}

/** Removes the free copies that are old, whose project is gone, or that the newer ones leave no room for. */
export async function pruneCopies(): Promise<void> {
  const folder = copiesFolder();
  if (!existsSync(folder)) return;
  let total = 0;
  for (const { slot, usage } of latestFirst(slotsOf().filter((slot) => !existsSync(join(slot, LEASE))))) {
    const isWanted = usage && Date.now() - usage.usedAt < MOST_AGE_MS && existsSync(usage.root);
    if (isWanted && total + usage.bytes <= MOST_FREE_BYTES) total += usage.bytes;
    else if (tryLease(slot)) discard(slot, usage?.root);
  }
  // What cannot go, such as a container's files, costs only space and is tried again next time.
  for (const name of readdirSync(folder).filter((name) => name.startsWith(DISCARDED)))
    await removeAll(join(folder, name)).catch(() => {});
}

/** Shebang lines and makefiles break on a path with a space. Unlike `/tmp`, `/var/tmp` outlasts a restart. */
function copiesFolder(): string {
  const usual = realPath(join(stateHome(), 'copies'));
  if (isWindows || !/\s/.test(usual)) return usual;
  const shared = join(realPath('/var/tmp'), `donewhen-copies-${shortHash(usual)}`);
  const stats = lstatSync(shared, { throwIfNoEntry: false });
  if (stats && stats.uid !== process.getuid?.()) throw new Refusal('no-copy', `${shared} belongs to another user`);
  return shared;
}

function slotsOf(root?: string): string[] {
  const folder = copiesFolder();
  const names = listFolder(folder).filter((name) => !root || name.startsWith(`${nameFor(root)}-`));
  return names.map((name) => join(folder, name));
}

/** The copy has the root's name, which some tools take for the project's. */
function copyIn(slot: string, root: string): string {
  return join(slot, ...SURROUNDINGS, basename(root).replace(/[^\p{L}\p{N}_.@+-]/gu, '-') || 'root');
}

function latestFirst(slots: string[]): { slot: string; usage: Usage | null }[] {
  const used = slots.map((slot) => ({ slot, usage: readJson<Usage>(join(slot, USAGE)) }));
  return used.sort((a, b) => (b.usage?.usedAt ?? 0) - (a.usage?.usedAt ?? 0));
}

function newSlot(root: string): string {
  for (;;) {
    const slot = makeFolder(join(copiesFolder(), `${nameFor(root)}-${randomBytes(3).toString('hex')}`));
    if (tryLease(slot)) return slot;
  }
}

function tryLease(slot: string): boolean {
  try {
    const lease: Lease = { owner: identify() };
    writeFileSync(join(slot, LEASE), JSON.stringify(lease), { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch (error) {
    if (['EEXIST', 'ENOENT'].includes(errorCode(error))) return false;
    throw error;
  }
}

function free(slot: string): void {
  rmSync(join(slot, LEASE), { force: true });
}

function markKept(slot: string): void {
  writeJson(join(slot, LEASE), { kept: true } satisfies Lease);
}

/** The rename takes it out of the pool in one step, however long its removal takes. */
function discard(slot: string, root?: string): void {
  try {
    renameSync(slot, join(dirname(slot), DISCARDED + basename(slot)));
  } catch {
    // Windows does not rename a folder that a program is in.
    free(slot);
    return;
  }
  if (!root) return;
  for (const { folder, baseRef } of [slot, copyIn(slot, root)].map((key) => viewPaths(storeFolder(root), key)))
    for (const path of [folder, join(storeFolder(root), baseRef)]) rmSync(path, { recursive: true, force: true });
}
