import type { Failure, Finding } from '../model/check.ts';
import { listSome } from '../model/format.ts';
import { pathInRoot } from '../process/paths.ts';
import { namesWith } from '../readers/report.ts';
import { type Comparison, scopeFor } from './comparison.ts';
import { type Evaluated, folderOf } from './conditions/kind.ts';
import type { Observation } from './observations.ts';
import { atStart, observeStart } from './old-failures.ts';
import { sourcesLoadedBy } from './originals/loading.ts';
import { CODE } from './originals/roles.ts';

const RERUNS = 3;
/** The maker's own change may fail only now and then. */
const RERUNS_AFTER_CHANGE = 10;

/**
 * Gives a result on `tree` another chance if all that stands in its way is tests that passed at the start. They must pass
 * every time that they are run again, and then the whole command must. A real failure costs one more run of its tests.
 */
export async function withoutFlakes(comparison: Comparison, tree: string, result: Evaluated): Promise<Evaluated> {
  const { base, observer } = comparison;
  const { condition } = result;
  const suspects = suspectsIn(result);
  if (suspects.length === 0 || tree === base.tree) return result;
  // A person's edit makes a new base. That is not worth a run of the suite until a test has passed on its second try.
  const known = atStart(comparison, condition) ?? observer.history(condition).find((each) => each.tree === each.base);
  const changed = await base.snapshots.changedPaths(base.tree, tree);
  const allPassedIn = async (start: Observation | undefined) =>
    start !== undefined && (await passedIn(comparison, start, { ...result, failures: suspects }, changed));
  if (known ? !(await allPassedIn(known)) : !base.loop.done.includes(condition)) return result;

  const times = (await mayLoad(comparison, tree, result, changed)) ? RERUNS_AFTER_CHANGE : RERUNS;
  let latest = result;
  for (let run = 1; run <= times; run++) {
    [latest = result] = await observer.observe(tree, [condition], suspects);
    if (!havePassed(latest, suspects)) return result;
    if (run === 1 && !(await allPassedIn(await observeStart(comparison, condition)))) return result;
  }
  // With no tests chosen, the whole command runs afresh.
  const [whole = result] = latest.narrowed ? await observer.observe(tree, [condition], []) : [latest];
  if (whole.status !== 'holds') return result;
  const flaky = suspects.map((failure): Failure => ({ ...failure, mark: 'flaky' }));
  return { ...whole, failures: [...flaky, ...(whole.failures ?? [])] };
}

export function flakesOf(results: Evaluated[]): Finding[] {
  const flaky = results.flatMap(({ failures = [] }) => failures.filter(({ mark }) => mark === 'flaky'));
  const names = listSome([...new Set(flaky.map(({ name }) => name))]);
  const message = `${names} failed once, and then passed every time on the same files.`;
  return flaky.length > 0 ? [{ kind: 'flaky', blocks: false, message }] : [];
}

/** `repeat` asks for tests that never flake. A file that does not load, or a run that hangs, is no flake of one test. */
function suspectsIn({ condition, status, failures = [], tests, quick, doubt, execution }: Evaluated): Failure[] {
  const mayFlake = condition.kind === 'run' ? condition.repeat === 1 : condition.kind !== 'number';
  if (!mayFlake || status !== 'fails' || !tests?.failed || quick || doubt || execution?.timedOut) return [];
  return failures.filter(({ mark }) => mark !== 'old' || condition.kind !== 'unbroken');
}

/** Where the runner names no passing test, a test is known to be an old one only if its file is as it was. */
async function passedIn(comparison: Comparison, { tests, tree, base }: Observation, now: Evaluated, changed: string[]) {
  if (!tests || tests.partial) return false;
  const { roleOf } = await scopeFor(comparison, now.condition);
  const changedTests = changed.filter((path) => roleOf(path) === 'test' || path.endsWith('.rs'));
  const passed = new Set(namesWith(tests, 'passed'));
  return (now.failures ?? []).every(({ name, file }) => {
    if (tests.failures.some((failure) => failure.name === name)) return false;
    if (tests.namesPasses && tree === base) return passed.has(name);
    const path = locate(comparison, now, file);
    const isIn = (each: string) => each === path || each.endsWith(`/${file}`);
    return path && roleOf(path) === 'test' ? !changedTests.some(isIn) : changedTests.length === 0;
  });
}

/** False only if the imports of every failing test can be followed, and none leads to a changed file. */
async function mayLoad(comparison: Comparison, tree: string, result: Evaluated, changed: string[]): Promise<boolean> {
  const { base } = comparison;
  const scope = await scopeFor(comparison, result.condition);
  const files = suspectsIn(result).map(({ file }) => locate(comparison, result, file) ?? '');
  const entries = await base.snapshots.entries(tree);
  // Other languages see a package's files without importing them, and any code may read a data file.
  const isFollowed = (path: string) => entries.has(path) && /\.([cm]?[jt]sx?|py)$/.test(path);
  if (!files.every(isFollowed) || changed.some((path) => !CODE.test(path) || scope.roleOf(path))) return true;

  const loaded = new Set(files);
  for (const file of loaded) for (const each of await sourcesLoadedBy(base, scope, tree, [file])) loaded.add(each);
  return changed.some((path) => loaded.has(path) || !entries.has(path));
}

/** A partial run may take in an old failure beside the chosen tests. */
function havePassed({ status, narrowed, failures = [], tests }: Evaluated, suspects: Failure[]): boolean {
  if (status === 'holds' || !narrowed) return status === 'holds';
  const isAnother = ({ name, mark }: Failure) => mark === 'old' && !suspects.some((each) => each.name === name);
  return failures.length > 0 && failures.every(isAnother) && !tests?.partial;
}

function locate({ base: { site } }: Comparison, { condition }: Evaluated, file: string | undefined) {
  return file && pathInRoot(site.root, folderOf(condition, site), file);
}
