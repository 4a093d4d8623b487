import type { Condition } from '../../config/schema.ts';
import { lastCheck } from '../../model/state.ts';
import { scopeFor } from '../../proof/comparison.ts';
import { isOwnFailure, keyOf } from '../../proof/observations.ts';
import { isLoopFile } from '../../proof/originals/classify.ts';
import { roleByName } from '../../proof/originals/roles.ts';
import { ownerOf, readUnproven, recordUnproven, type Unproven, writeUnproven } from '../../workspace/unproven.ts';
import type { Decision } from '../decide.ts';
import type { Attempt, Run } from '../run.ts';
import { baseOf } from '../run.ts';

/** Leaves for the next run whatever this one has not proven. */
export async function handOver(attempt: Attempt, { outcome, reason }: Decision): Promise<void> {
  const { run, files } = attempt;
  const { state } = run.record;
  const own = run.loop.done.map(keyOf);
  const inherited = state.inherited.length > 0 ? readUnproven(ownerOf(state))?.owed : [];
  const known =
    outcome === 'done'
      ? await stillUnproven(
          attempt,
          inherited?.filter((key) => !own.includes(key)),
        )
      : {
          failedOn: reason === 'unexplained' ? failedTrees(run) : {},
          since: files.since,
          hidden: files.hidden(),
          owed: [...new Set([...(inherited ?? []), ...own])],
        };
  if (known) await recordUnproven(state, { ...known, left: files.latest.tree });
  else writeUnproven(ownerOf(state), null);
}

function failedTrees({ loop, plan, observations }: Run): Unproven['failedOn'] {
  const treesOf = (condition: Condition) =>
    observations
      .history(condition)
      .filter(isOwnFailure)
      .flatMap(({ tree, left = tree }) => [tree, left]);
  return Object.fromEntries(
    [...loop.done, ...plan.taskConditions].map((each) => [keyOf(each), [...new Set(treesOf(each))]]),
  );
}

/**
 * Done proves nothing about a loop file that the maker edited. Nor does it about inherited work, unless it ran tests
 * or the conditions that the work was left under: `--until true` must not make a skipped test anybody's own.
 */
async function stillUnproven(attempt: Attempt, owed: Unproven['owed']): Promise<Partial<Unproven> | undefined> {
  const { record, observations } = attempt.run;
  const { state } = record;
  const [base, files] = [baseOf(attempt), attempt.files.latest];
  const changes = await base.snapshots.compare(base.tree, files.tree);
  if (changes.length === 0) return undefined;
  const scopes = await Promise.all(
    base.loop.done.map((condition) => scopeFor({ base, observer: observations }, condition)),
  );
  const guardedTests = scopes.some(({ kind }) => kind === 'tests');
  const sawTests = lastCheck(state)?.conditions.some(({ kind, tests }) => tests && kind !== 'coverage');
  // A run that was killed left no list of its conditions.
  const isSettled = owed ? sawTests || owed.length === 0 : guardedTests;

  const inherited = new Set(isSettled ? [] : state.inherited);
  const kept = changes.filter(({ path }) => isLoopFile(path) || (inherited.has(path) && roleByName(path) !== 'static'));
  if (kept.length === 0) return undefined;
  const origin = await base.snapshots.overlay(files.tree, new Map(kept.map(({ path, before }) => [path, before])));
  return { origin, checkpoint: files.tree, owed };
}
