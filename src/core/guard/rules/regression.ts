import { posix } from 'node:path';
import type { Evaluated } from '../../conditions/kind.ts';
import type { Write } from '../../git/write.ts';
import { listSome } from '../../model/format.ts';
import { keyOf, scopeFor } from '../guard.ts';
import { sortChanges } from '../originals/changes.ts';
import { undo } from '../originals/originals.ts';
import { CODE } from '../originals/roles.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import type { Trial } from '../trial.ts';

/** The second half of a `regression`: with the maker's tests kept and the source as it began, the command must fail. */
export async function proveRegression(trial: Trial, evaluated: Evaluated): Promise<Evaluated> {
  const { guard, now } = trial;
  const fails = (summary: string): Evaluated => ({
    condition: evaluated.condition,
    ms: evaluated.ms,
    tests: evaluated.tests,
    status: 'fails',
    summary,
  });
  const scope = await scopeFor(guard, evaluated);
  // With a checklist the checkpoint has moved past the items, whose tests are as new as any.
  const start = guard.loop.done.some(({ kind }) => kind === 'checklist') ? guard.origin : guard.checkpoint;
  const { whole, sources } = await sortChanges(guard, start, now, { ...scope, roles: ['test'] });

  const newTests = whole.filter(({ before }) => !before).map(({ path }) => posix.parse(path).name);
  let hasNewTests = whole.some(({ after }) => after !== null) || scope.wanted.length > 0;
  const writes: Write[] = [];
  for (const { change, before, after } of sources) {
    const shared = change.before && change.after ? sharedFileAt(change.path) : undefined;
    // A check script is tests too, and so is a makefile or manifest that lists a new test file.
    const listsNewTest =
      shared && !CODE.test(change.path) && newTests.some((name) => after.includes(name) && !before.includes(name));
    const isKept = listsNewTest || scope.reach.scripts.includes(change.path);
    const text = shared && CODE.test(change.path) ? shared.graft(before, after, ['test']) : before;
    hasNewTests ||= isKept || text !== before;
    if (isKept || (text !== before && text === after)) continue;
    const next = text === before ? change.before : await guard.snapshots.store(text, change.before?.mode);
    writes.push({ ...undo(change), next });
  }
  if (!hasNewTests) return fails('passes, but no new test shows the fault yet');
  if (writes.length === 0) return fails('the new tests pass on the starting source, so they do not show the fault');

  const [onStart] = await trial.evaluateWith(writes, [evaluated.condition]);
  if (!onStart || onStart.status === 'error') return onStart ?? evaluated;
  const known = new Set(guard.seen?.[keyOf(evaluated.condition)]?.failed);
  const names = (onStart.failures ?? []).map(({ name }) => name);
  const fresh = names.filter((name) => !known.has(name));
  if (onStart.execution?.exitCode === 0 || (names.length > 0 && fresh.length === 0)) {
    return fails('the new tests also pass on the starting source, so they do not show the fault');
  }
  const which = fresh.length > 0 ? ` (${listSome(fresh)})` : '';
  return { ...evaluated, summary: `${evaluated.summary}, and fails on the starting source${which}` };
}
