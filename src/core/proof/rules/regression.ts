import { posix } from 'node:path';
import { listSome } from '../../model/format.ts';
import type { Write } from '../../workspace/write.ts';
import { type Comparison, observeWith, undo } from '../comparison.ts';
import { dependencyChange } from '../dependencies.ts';
import { sortChanges } from '../originals/changes.ts';
import type { Source } from '../originals/moves.ts';
import { partlyFailing } from '../originals/partial.ts';
import { CODE } from '../originals/roles.ts';
import type { Scope } from '../originals/scope.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import type { ClaimedPass, Ruling } from './rule.ts';
import { knownTests } from './tests-ran.ts';

/** The second half of a `regression`: with the maker's tests kept and the source as it began, the command must fail. */
export async function showsTheFault(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { evaluated, scope } = claim;
  const { condition, ms, tests } = evaluated;
  if (condition.kind !== 'regression') return undefined;
  const fails = (summary: string): Ruling => ({ evaluated: { condition, ms, tests, status: 'fails', summary } });
  const holds = (remark: string): Ruling => ({ evaluated: { ...evaluated, summary: evaluated.summary + remark } });

  const { writes, hasNewTests } = await withoutTheFix(comparison, scope);
  if (!hasNewTests) return fails('passes, but no new test shows the change yet');
  if (writes.length === 0) return fails('the new tests pass on the starting source, so they do not show the change');

  const known = new Set((await knownTests(comparison, condition))?.failed);
  const onStart =
    (await partlyFailing(comparison, claim, writes)) ?? (await observeWith(comparison, writes, [condition]))[0];
  if (!onStart || onStart.status === 'error') return { evaluated: onStart };

  const names = (onStart.failures ?? []).map(({ name }) => name);
  const fresh = names.filter((name) => !known.has(name));
  if (onStart.execution?.exitCode !== 0 && (names.length === 0 || fresh.length > 0)) {
    return holds(`, and fails on the starting source${fresh.length > 0 ? ` (${listSome(fresh)})` : ''}`);
  }
  // Only a loop file can ask for a `regression`. Without one it stands in for a goal, which may have been an upgrade.
  const isImplied = comparison.base.loop.file === null;
  return isImplied && (await dependencyChange(comparison.base, comparison.candidate.tree)) === 'replaced'
    ? holds('; the new tests cannot be tried on the start, whose dependencies have been replaced')
    : fails('the new tests also pass on the starting source, so they do not show the change');
}

/** The writes that undo the work on the source, and keep that on the tests. */
export async function withoutTheFix(
  { base, candidate }: Comparison,
  scope: Scope,
): Promise<{ writes: Write[]; hasNewTests: boolean }> {
  const { snapshots, loop } = base;
  // The accepted items of a checklist are part of the work too, and their tests are as new as any.
  const start = loop.done.some(({ kind }) => kind === 'checklist') ? base.tree : base.accepted;
  const { whole, sources } = await sortChanges(base, candidate, { ...scope, roles: ['test'] }, start);
  const newFiles = whole.filter(({ before }) => !before).map(({ path }) => posix.parse(path).name);

  const writes: Write[] = [];
  let hasNewTests = whole.some(({ after }) => after !== null) || scope.wanted.length > 0;
  for (const source of sources) {
    const { change, after } = source;
    // A check script is tests too, and new tests may need their set-up.
    const role = scope.roleOf(change.path);
    const text = role === 'script' || role === 'runner' ? after : withNewTests(source, newFiles);
    hasNewTests ||= text !== undefined;
    if (text === undefined) writes.push(undo(change));
    else if (text !== after) writes.push({ ...undo(change), next: await snapshots.store(text, change.before?.mode) });
  }
  return { writes, hasNewTests };
}

/** A shared file as it began, but with the maker's tests in it. Nothing if there are no new ones. */
function withNewTests({ change, before, after }: Source, newFiles: string[]): string | undefined {
  const shared = change.before && change.after ? sharedFileAt(change.path) : undefined;
  if (!shared) return undefined;
  // A makefile or manifest is needed whole if it lists a new test file.
  const listsNewTest = newFiles.some((name) => after.includes(name) && !before.includes(name));
  const text = CODE.test(change.path) ? shared.graft(before, after, ['test']) : listsNewTest ? after : before;
  return text === before ? undefined : text;
}
