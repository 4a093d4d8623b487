import { join } from 'node:path';
import { listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { evaluateAll, type Occasion } from '../../proof/conditions/evaluate.ts';
import { type Trial, WITHOUT_REPLAYS } from '../../proof/trial.ts';
import { unsavedPaths } from '../../store/unsaved.ts';
import { describeCollision, withFiles } from '../../workspace/swap.ts';
import type { Skipped } from '../../workspace/write.ts';
import { snapshot } from '../files.ts';
import type { Run } from '../run.ts';
import { waitFor } from '../waits.ts';

const MOST_ATTEMPTS = 3;

/** The files moved under a check, or must not be written just now, so that what it has found so far is void. */
export class FilesMoved extends Error {
  readonly skipped: Skipped[];

  constructor(skipped: Skipped[]) {
    super(listSome(skipped.map(({ path }) => path)));
    this.skipped = skipped;
  }
}

export function swapFor(run: Run, occasion: Occasion): Trial['evaluateWith'] {
  const { snapshots, site } = run.guard;
  const afresh = { ...site, env: { ...WITHOUT_REPLAYS, ...site.env } };
  return async (writes, conditions) => {
    const outcome = await withFiles(snapshots, writes, () => evaluateAll(conditions, afresh, occasion));
    if ('skipped' in outcome) throw new FilesMoved(outcome.skipped);
    for (const collision of outcome.collisions) run.record.notice(describeCollision(collision));
    const { origin } = run.guard;
    await snapshot(run, 'tools');
    // The person has saved one of these files, so the version that stood in is no longer its original.
    const saved = (await snapshots.compare(origin, run.guard.origin)).filter((change) =>
      writes.some(({ path }) => path === change.path),
    );
    if (saved.length > 0) throw new FilesMoved(saved.map(({ path }) => ({ path, why: 'changed' })));
    return outcome.value;
  };
}

/** Starts a check over if a swap could not be made. For an unsaved buffer it first waits until that is saved or closed. */
export async function againIfFilesMove<T>(run: Run, check: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await check();
    } catch (error) {
      if (!(error instanceof FilesMoved)) throw error;
      const unsaved = error.skipped
        .filter(({ why }) => why === 'unsaved')
        .map(({ path }) => join(run.guard.site.root, path));
      const text = `Save or close ${error.message}: Donewhen has to write there, and will not go over unsaved changes.`;
      const isClear = () => !unsaved.some((path) => unsavedPaths().has(path));
      const canRetry = unsaved.length === 0 || (await waitFor(run, { why: 'unsaved', text }, run.caps.waitMs, isClear));
      if (!canRetry || attempt === MOST_ATTEMPTS) {
        const why = unsaved.length > 0 ? 'has unsaved changes in an editor' : 'keeps changing or cannot be replaced';
        throw new Refusal('no-swap', `The check could not be finished: ${error.message} ${why}.`);
      }
      await snapshot(run, 'tools');
    }
  }
}
