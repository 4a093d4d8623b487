import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Identity, isFromThisHost, isRunning } from '../../process/identity.ts';
import { listFolder, readJson } from '../files.ts';
import { nameFor, shortHash, treeFolder } from '../paths.ts';

export interface Holder {
  process: Identity;
  workTree: string;
  runId: string | null;
  /** It is clearing up after a holder that died, and will be brief. */
  recovering?: boolean;
}

export interface Claim {
  file: string;
  /** `null` if the file is damaged, as it can be after a power cut. */
  holder: Holder | null;
}

/** The processes of another host cannot be seen, so there a holder counts as alive while it touches its file. */
export const TOUCH_EVERY_MS = 30_000;
const UNTOUCHED_MS = 10 * TOUCH_EVERY_MS;

/** A lock is a folder with one file in it, which has a name of its own and describes the holder. */
export function lockFolder(root: string, workTree: string): string {
  return join(treeFolder(root), 'locks', nameFor(workTree));
}

/** The files of dead holders wait here, out of their locks, until someone has cleared up after them. */
export function abandonedFolder(root: string): string {
  return join(treeFolder(root), 'abandoned');
}

export function reaperFile(root: string, runId: string): string {
  return join(treeFolder(root), 'reapers', runId);
}

/** The marker on a holder's children. It follows from the lock, so whoever finds a dead lock can find them. */
export function markerOf({ process: { pid, started, host }, workTree }: Omit<Holder, 'runId'>): string {
  return shortHash([pid, started, host, nameFor(workTree)].join('\n'));
}

export function claimsIn(folder: string): Claim[] {
  return listFolder(folder).map((name) => {
    const file = join(folder, name);
    const holder = readJson<Holder>(file);
    return { file, holder: holder?.process ? holder : null };
  });
}

export function currentClaims(root: string): Claim[] {
  const locks = join(treeFolder(root), 'locks');
  return listFolder(locks).flatMap((name) => claimsIn(join(locks, name)));
}

export function isAlive({ file, holder }: Claim): boolean {
  if (!holder) return false;
  if (isRunning(holder.process)) return true;
  if (isFromThisHost(holder.process)) return false;
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < UNTOUCHED_MS;
}

/** The runs that someone is still there to end: the runner, its reaper, or a recovery under way. */
export function liveRuns(root: string): Set<string> {
  const reaped = listFolder(reaperFile(root, '')).filter((runId) => {
    const reaper = readJson<Identity>(reaperFile(root, runId));
    return reaper !== null && isRunning(reaper);
  });
  return new Set([...reaped, ...runIdsOf(currentClaims(root).filter(isAlive))]);
}

/** The runs that are live or await recovery. */
export function unfinishedRuns(root: string): Set<string> {
  return new Set(runIdsOf([...currentClaims(root), ...claimsIn(abandonedFolder(root))]));
}

function runIdsOf(claims: Claim[]): string[] {
  return claims.flatMap(({ holder }) => holder?.runId ?? []);
}
