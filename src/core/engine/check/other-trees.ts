import type { Condition } from '../../config/schema.ts';
import { Refusal } from '../../model/refusal.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Copy } from '../../workspace/copies/pool.ts';
import { describeCollision, withFiles } from '../../workspace/swap.ts';
import type { AttemptCopy } from '../attempt/copy.ts';
import { CannotCopy, copyOf, WITHOUT_REPLAYS } from '../attempt/copy.ts';
import { probeResult } from '../attempt/probe.ts';
import type { Attempt } from '../run.ts';
import { waitUntilSaved } from '../waits.ts';
import type { LiveCheck } from './live.ts';
import { FilesMoved, NeedsWholeRun } from './live.ts';
import { announceIfSlow } from './slow.ts';

/**
 * Runs conditions on a tree other than the attempt's own files: in a copy or, where none works, by a swap in place. They
 * may be the steps of a partial run, and so `partOf` another condition.
 */
export async function evaluateOtherTree(
  live: LiveCheck,
  tree: string,
  conditions: readonly Condition[],
  partOf?: Condition,
): Promise<Evaluated[]> {
  const { attempt } = live;
  const { run, otherTrees } = attempt;
  announceIfSlow(
    run,
    partOf ? [partOf] : conditions,
    'Running the check on other versions of the files, for the proof.',
  );
  try {
    if (!otherTrees.inPlace) {
      otherTrees.copy ??= run.lock.leaseCopy();
      return await inCopy(live, otherTrees.copy, tree, conditions, partOf);
    }
  } catch (error) {
    if (!(error instanceof CannotCopy)) throw error;
    if (run.record.state.info.against)
      throw new Refusal(
        'no-swap',
        `The base has to be checked in a copy, and this project cannot be run in one: ${error.cause}.`,
      );
    stayInPlace(attempt, error);
  }
  if (live.isPresumed) throw new NeedsWholeRun();
  live.hasSwapped = true;
  return bySwap(live, tree, conditions);
}

export function stayInPlace({ run, otherTrees }: Attempt, { cause }: CannotCopy): void {
  otherTrees.inPlace = true;
  run.record.notice(
    `This project cannot be run in a copy: ${cause}. So other versions of the files are swapped into your folder for their checks.`,
  );
}

/**
 * A failure in a copy counts only if the candidate runs there as it does in its folder, and a pass only if the tests
 * read the copy's source. So each result needs just one of the two probes.
 */
async function inCopy(
  live: LiveCheck,
  leased: Copy,
  tree: string,
  conditions: readonly Condition[],
  partOf?: Condition,
) {
  const { attempt, candidate, options } = live;
  const copy = partialIfPresumed(live, copyOf(attempt, leased, live.hiddenOriginals));
  const results = await copy.evaluate(tree, conditions, options);
  for (const result of results) {
    const condition = partOf ?? result.condition;
    const inFolder = live.results.find((each) => each.condition === condition);
    if (!inFolder?.execution || options.signal.aborted) continue;
    const probe = { attempt, copy, condition, tree: candidate.tree, options };
    await probeResult(probe, result, inFolder);
  }
  return results;
}

/** A whole run in the copy, also a probe's, has to be compared with a whole run in the folder. */
function partialIfPresumed({ isPresumed, results }: LiveCheck, copy: AttemptCopy): AttemptCopy {
  const evaluate: AttemptCopy['evaluate'] = async (tree, conditions, options) => {
    if (results.some(({ condition }) => conditions.includes(condition))) throw new NeedsWholeRun();
    return copy.evaluate(tree, conditions, options);
  };
  return isPresumed ? { ...copy, evaluate } : copy;
}

async function bySwap(
  { attempt, candidate, left, options }: LiveCheck,
  tree: string,
  conditions: readonly Condition[],
) {
  const { run, files, site } = attempt;
  const { snapshots } = files;
  // Every run writes the checks' own files anew, so they are left alone.
  const changes = (await snapshots.compare(left, tree)).filter(({ path }) => !candidate.outputs.has(path));
  const writes = changes.map(({ path, before, after }) => ({ path, expected: before, next: after }));
  await waitUntilSaved(
    run,
    site.root,
    writes.map(({ path }) => path),
  );

  const afresh = { ...site, env: { ...WITHOUT_REPLAYS, ...site.env } };
  const outcome = await withFiles(snapshots, writes, () => evaluateAll(conditions, afresh, options));
  if ('skipped' in outcome) throw new FilesMoved(outcome.skipped.map(({ path }) => path));
  for (const collision of outcome.collisions) run.record.notice(describeCollision(collision));
  if (outcome.collisions.length > 0) throw new FilesMoved(outcome.collisions.map(({ path }) => path));
  return outcome.value;
}
