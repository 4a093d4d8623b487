import { rmSync } from 'node:fs';
import { Refusal } from '../../model/refusal.ts';
import { processTree } from '../../process/tree/end.ts';
import { abandonedFolder, claimsIn, currentClaims, isAlive, markerOf, reaperFile } from '../../store/lock/holders.ts';
import { waitForLock } from '../../store/lock.ts';

/** How long to wait for someone else's recovery of the same work tree. */
const PATIENCE_MS = 60_000;

/**
 * Clears up after every lock holder of this root that has died: its processes, its half-done swap, its run's ending
 * and its lock. Whatever checks or writes calls this first. `details` says, by run id, why a run was ended.
 */
export async function recover(root: string, details: Record<string, string> = {}): Promise<void> {
  const unsettled = currentClaims(root).filter((claim) => claim.holder?.recovering || !isAlive(claim));
  const holders = [...unsettled, ...claimsIn(abandonedFolder(root))].flatMap(({ holder }) => holder ?? []);

  for (const holder of new Map(holders.map((holder) => [holder.workTree, holder])).values()) {
    const claim = { workTree: holder.workTree, runId: holder.runId, recovering: true };
    const held = await waitForLock(root, claim, PATIENCE_MS, ({ recovering }) => recovering);
    // A living command is at work in that tree, which leaves the clearing up for later.
    if (!('release' in held)) continue;
    using _lock = held;
    await clearUp(root, holder.workTree, details);
  }
}

/** Each step can be repeated, and a dead holder is forgotten last, so a recovery that is itself killed loses nothing. */
async function clearUp(root: string, workTree: string, details: Record<string, string>): Promise<void> {
  for (const { file, holder } of claimsIn(abandonedFolder(root))) {
    if (holder?.workTree !== workTree) continue;
    await processTree(markerOf(holder), []).end();
    const { settle } = await import('./settle.ts');
    await settle(root, holder, details[holder.runId ?? '']).catch((error: Error) => {
      const cause = `Donewhen could not clear up after an interrupted command in ${workTree}: ${error.message}`;
      throw new Refusal('not-recovered', `${cause}\nIt tries again next time. To go on without that, delete ${file}.`);
    });
    rmSync(file, { force: true });
    if (holder.runId) rmSync(reaperFile(root, holder.runId), { force: true });
  }
}
