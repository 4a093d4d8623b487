import { posix } from 'node:path';
import type { Condition } from '../config/schema.ts';
import type { Failure } from '../model/check.ts';
import type { ChosenTest } from '../project/narrowing/runners.ts';
import type { Base } from './base.ts';
import { scopeFor } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import type { Observation, Observer } from './observations.ts';
import { allowsOldFailures } from './old-failures.ts';
import { CODE } from './originals/roles.ts';
import type { Scope } from './originals/scope.ts';

/** The tests of one condition that can say the most about a tree. */
export interface Choice {
  tests: ChosenTest[];
  /** The test files that differ from the base's, from the root. */
  changed: string[];
  /** The failures from before that may stay. */
  old: Failure[];
  /** The failures of a run that are not among those. */
  objections(result: Pick<Observation, 'tests'>): Failure[];
}

const SUPPORTS_TESTS = /^(conftest|__init__)\.py$|^(test[-_]?)?(set-?up|helpers?|utils?|common|support|fixtures?)\./i;
const RUST_TEST = /#\[(\w+::)?\w*test\b/;

/** The tests that have failed in a whole run, and every test of the test files that have changed. */
export async function chooseTests(
  known: { base: Base; observer: Pick<Observer, 'history'> },
  condition: Condition,
  tree: string,
  tolerated: Failure[] = [],
): Promise<Choice> {
  const { base, observer } = known;
  const scope = await scopeFor(known, condition);
  const history = observer.history(condition).filter((each) => each.base === base.tree && !each.quick);
  const start = history.find((each) => each.tree === base.tree);
  const old = [...tolerated, ...((allowsOldFailures(condition, start) && start?.tests?.failures) || [])];
  const oldNames = new Set(old.map(({ name }) => name));
  const objections: Choice['objections'] = ({ tests }) =>
    tests?.failures.filter(({ name }) => !oldNames.has(name)) ?? [];

  const changed: string[] = [];
  for (const { path, after } of await base.snapshots.compare(base.tree, tree)) {
    if (!after || !holdsTests(scope, path)) continue;
    if (!path.endsWith('.rs') || RUST_TEST.test(`${await base.snapshots.read(after)}`)) changed.push(path);
  }
  const isInChanged = ({ file }: Failure) => file && changed.some((path) => isSameFile(path, file));
  const failing = new Map(history.flatMap(objections).map((each) => [`${each.file}\0${each.name}`, each]));
  const tests = [...failing.values()].filter((each) => !isInChanged(each)).map(({ name, file }) => ({ name, file }));
  return { tests: [...tests, ...changed.map((path) => wholeFile(base, path))], changed, old, objections };
}

export function wholeFile({ site }: Base, path: string): ChosenTest {
  return { file: posix.join(site.root, path) };
}

/** Whether a runner can be asked for this file's tests. Rust has them in any file. */
export function holdsTests({ roleOf }: Scope, path: string): boolean {
  if (path.endsWith('.rs')) return true;
  return CODE.test(path) && roleOf(path) === 'test' && !SUPPORTS_TESTS.test(posix.basename(path));
}

/** A runner prints a path from the root of the file system, of the project or of a package. */
export function isSameFile(path: string, printed: string): boolean {
  const [own, other] = [`/${path}`, `/${printed.replaceAll('\\', '/')}`];
  return own.endsWith(other) || other.endsWith(own);
}

/** Where the runner names the tests that pass, each chosen one must be among those that it names. */
export function ranAll({ tests }: Evaluated, chosen: readonly ChosenTest[]): boolean {
  if (!tests || tests.unfinished) return false;
  const ran = [...tests.cases.filter(({ status }) => status !== 'skipped'), ...tests.failures];
  const names = new Set(ran.map(({ name }) => name));
  return !tests.namesPasses || chosen.every(({ name }) => !name || names.has(name));
}
