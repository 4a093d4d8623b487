import { randomUUID } from 'node:crypto';
import { renameSync, rmdirSync, rmSync, utimes } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPossible } from '../model/if-possible.ts';
import { Refusal } from '../model/refusal.ts';
import { stateHome } from '../process/home.ts';
import { identify, isFromThisHost } from '../process/identity.ts';
import { errorCode, makeFolder, writeJson } from './files.ts';
import { isDiskFull } from './json-lines.ts';
import {
  abandonedFolder,
  claimsIn,
  type Holder,
  isAlive,
  liveRuns,
  lockFolder,
  TOUCH_EVERY_MS,
} from './lock/holders.ts';

export interface Lock extends Disposable {
  release(): void;
}

/** Each retry follows someone else's release or death, so more than a few mean that something else is wrong. */
const MOST_ATTEMPTS = 100;
const RETRY_MS = 25;

/** The right to check in, and write to, one work tree. A run holds it from before its journal begins until it ends. */
export function acquireLock(root: string, workTree: string, runId: string | null): Lock {
  const result = tryLock(root, { workTree, runId });
  if ('release' in result) return result;
  throw new Refusal('locked', describeHolder(result));
}

/** The lock, or the living holder that has it. */
export function tryLock(root: string, claim: Omit<Holder, 'process'>): Lock | Holder {
  const folder = lockFolder(root, claim.workTree);
  const name = randomUUID();
  const draft = join(dirname(folder), `.${name}`);
  try {
    writeJson(join(draft, name), { ...claim, process: identify() });
    return renameIntoPlace(root, draft, folder) ?? holdLock(join(folder, name));
  } catch (error) {
    if (!errorCode(error)) throw error;
    const cause = `Donewhen cannot write to ${stateHome()}: ${(error as Error).message}.`;
    const advice = isDiskFull(error) ? 'Make room there, or set' : 'Set';
    throw new Refusal('no-state', `${cause} ${advice} DONEWHEN_HOME to a folder that it can write to.`);
  } finally {
    ifPossible(() => rmSync(draft, { recursive: true }));
  }
}

/** Waits for as long as the holder `isBrief`, and at most `patienceMs`. Gives the lock, or the holder that still has it. */
export async function waitForLock(
  root: string,
  claim: Omit<Holder, 'process'>,
  patienceMs: number,
  isBrief: (holder: Holder) => unknown,
): Promise<Lock | Holder> {
  for (let waited = 0; ; waited += RETRY_MS) {
    const result = tryLock(root, claim);
    if ('release' in result || !isBrief(result) || waited >= patienceMs) return result;
    await sleep(RETRY_MS);
  }
}

export function isRunLive(root: string, runId: string): boolean {
  return liveRuns(root).has(runId);
}

/**
 * No step can harm a living holder, however stale the knowledge it acts on: a folder that has a file in it can be
 * neither replaced nor removed, and a dead holder's file is moved by a name that no other holder has.
 */
function renameIntoPlace(root: string, draft: string, folder: string): Holder | null {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(draft, folder);
      return null;
    } catch (error) {
      if (attempt === MOST_ATTEMPTS) throw error;
    }
    // Someone else may have taken each of these steps first.
    for (const claim of claimsIn(folder)) {
      if (isAlive(claim)) return claim.holder;
      const abandoned = join(makeFolder(abandonedFolder(root)), basename(claim.file));
      if (claim.holder) ifPossible(() => renameSync(claim.file, abandoned));
      else rmSync(claim.file, { force: true });
    }
    ifPossible(() => rmdirSync(folder));
  }
}

function holdLock(file: string): Lock {
  const touching = setInterval(() => utimes(file, new Date(), new Date(), () => {}), TOUCH_EVERY_MS).unref();
  const release = () => {
    clearInterval(touching);
    rmSync(file, { force: true });
    ifPossible(() => rmdirSync(dirname(file)));
  };
  return { release, [Symbol.dispose]: release };
}

function describeHolder({ process: owner, workTree, runId, recovering }: Holder): string {
  const who = `process ${owner.pid}${isFromThisHost(owner) ? '' : ` on ${owner.host}`}`;
  if (recovering) return `Donewhen (${who}) is clearing up after an interrupted run in ${workTree}. Try again shortly.`;
  if (!runId) return `Another Donewhen command (${who}) is checking or writing in ${workTree}. Try again when it ends.`;
  return `Run ${runId} (${who}) is already working in ${workTree}. Wait for it, or stop it with \`donewhen cancel ${runId}\`.`;
}
