import { listSome, plural } from '../../model/format.ts';
import type { Write } from '../../workspace/write.ts';
import type { Comparison } from '../comparison.ts';
import { observeWith, undo } from '../comparison.ts';
import { sortChanges } from '../originals/changes.ts';
import { CODE } from '../originals/roles.ts';
import { isSetting } from '../originals/scope.ts';
import { newSuppressions, withInert } from '../parts/suppressions.ts';
import { failing } from './originals-hold.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

/**
 * If there are more suppressions than there were, the condition must hold while the new ones are inert. That is tried on
 * another tree. No restore writes it to the person's files, where a wrong guess at what is a comment would do harm.
 */
export async function needsNoSuppression(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { base, candidate } = comparison;
  const { evaluated, scope, originals } = claim;
  if (scope.kind === 'data' || scope.kind === 'none') return undefined;
  // To a linter, tests are ordinary source.
  const { sources } = await sortChanges(base, candidate, {
    ...scope,
    roles: scope.roles.filter((role) => role !== 'test'),
  });
  const code = sources.filter(({ change }) => CODE.test(change.path));
  const gained = newSuppressions(code.map(({ change, before, after }) => ({ path: change.path, before, after })));

  const writes: Write[] = [];
  const places: string[] = [];
  for (const [at, { change, after }] of code.entries()) {
    const suppressions = gained[at] ?? [];
    if (suppressions.length === 0) continue;
    writes.push({
      ...undo(change),
      next: await base.snapshots.store(withInert(after, suppressions), change.after?.mode),
    });
    places.push(...suppressions.map(({ start }) => `${change.path}:${after.slice(0, start).split('\n').length}`));
  }
  if (writes.length === 0) return undefined;

  // A looser setting beside the suppression would otherwise pass this run, as the suppression passed the originals.
  const settings = originals.filter(({ path }) => isSetting(scope, path));
  const [without] = await observeWith(comparison, [...settings, ...writes], [evaluated.condition]);
  if (!without || without.status === 'holds') return undefined;
  if (without.execution?.aborted) return { evaluated: without };
  const what = plural(places.length, 'new suppression');
  const message = `${evaluated.condition.name} passes only with ${what}: ${listSome(places)}.`;
  const versions = { originals: candidate.tree, makers: candidate.tree };
  return {
    evaluated: failing(without, `${without.summary}, without ${what}`),
    finding: { kind: 'test-change', blocks: true, message, paths: writes.map(({ path }) => path), versions },
  };
}
