import { posix } from 'node:path';
import type { Write } from '../workspace/write.ts';
import { startOf } from './base.ts';
import { type Comparison, observeWith, scopeFor, undo } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import { observeStart } from './old-failures.ts';
import { sortChanges } from './originals/changes.ts';
import { inWorkspace } from './originals/classify.ts';
import type { Source } from './originals/moves.ts';
import { partlyFailing } from './originals/partial.ts';
import { CODE, roleByName } from './originals/roles.ts';
import type { Scope } from './originals/scope.ts';
import { sharedFileAt } from './parts/shared-files.ts';

/** What the maker's new and changed tests do on the source as it began. `error` is a run that came to no result. */
export type NewTests =
  { found: 'none' | 'passing' } | { found: 'failing'; names: string[] } | { found: 'error'; result: Evaluated };

/** Runs a condition that now passes with the maker's tests kept and the rest of the work undone. */
export async function tryNewTests(comparison: Comparison, evaluated: Evaluated): Promise<NewTests> {
  const { condition, tests } = evaluated;
  const scope = await scopeFor(comparison, condition);
  // A test that the maker may edit is no original, and is a test all the same.
  const isEditableTest = (path: string) =>
    scope.roleOf(path) === 'editable' && roleByName(inWorkspace(comparison.base.site, path)) === 'test';
  const roleOf = (path: string) => (isEditableTest(path) ? 'test' : scope.roleOf(path));
  const { writes, hasNewTests } = await withoutTheFix(comparison, { ...scope, roleOf });
  if (!hasNewTests) return { found: 'none' };
  if (writes.length === 0) return { found: 'passing' };
  const partial = await partlyFailing(comparison, evaluated, writes);
  const result = partial ?? ((await observeWith(comparison, writes, [condition]))[0] as Evaluated);
  if (result.status === 'error') return { found: 'error', result };
  if (result.status === 'holds' || result.execution?.exitCode === 0) return { found: 'passing' };

  const failing = (result.tests?.failures ?? []).map(({ name }) => name);
  const start = await observeStart(comparison, condition);
  const old = new Set(start?.tests?.failures.map(({ name }) => name));
  const fresh = failing.filter((name) => !old.has(name));
  if (failing.length > 0 && fresh.length === 0) return { found: 'passing' };

  // A test of a function that did not exist fails by not loading, under its file's name or none.
  const hasLoaded = result.tests && !result.tests.partial && !result.tests.cases.some(({ wholeFile }) => wholeFile);
  const namesAll = start?.tests?.namesPasses && start.tree === start.base;
  const seen = new Set([...(start?.tests?.cases ?? []), ...(result.tests?.cases ?? [])].map(({ name }) => name));
  const unloaded = hasLoaded || !namesAll ? [] : (tests?.cases ?? []).filter(({ name }) => !seen.has(name));
  const passing = unloaded.filter(({ status }) => status === 'passed').map(({ name }) => name);
  return { found: 'failing', names: [...new Set([...passing, ...fresh])] };
}

/** The writes that undo the work on the source, and keep that on the tests. */
export async function withoutTheFix(
  { base, candidate }: Comparison,
  scope: Scope,
): Promise<{ writes: Write[]; hasNewTests: boolean }> {
  const { snapshots } = base;
  const { whole, sources } = await sortChanges(base, candidate, { ...scope, roles: ['test'] }, startOf(base));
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
