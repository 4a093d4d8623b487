import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import { listSome } from '../../model/format.ts';
import type { ChosenTest } from '../../project/narrowing/runners.ts';
import { scopeFor } from '../../proof/comparison.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { holdsTests, isSameFile, wholeFile } from '../../proof/narrowing.ts';
import type { Observation } from '../../proof/observations.ts';
import { keyOf } from '../../proof/observations.ts';
import { sourcesLoadedBy } from '../../proof/originals/loading.ts';
import { CODE } from '../../proof/originals/roles.ts';
import type { Scope } from '../../proof/originals/scope.ts';
import { fingerprint } from '../../readers/fingerprint.ts';
import { replaceFile } from '../../store/files.ts';
import { nameFor, treeFolder } from '../../store/paths.ts';
import { recall, remember } from '../check/known-results.ts';
import { checkOptions } from '../check/live.ts';
import { evaluateNarrowed, isWorthNarrowing } from '../check/narrowed.ts';
import type { Attempt } from '../run.ts';
import { baseOf } from '../run.ts';
import type { AttemptCopy } from './copy.ts';
import { CannotCopy } from './copy.ts';

const TRUSTED_FOR_MS = 7 * 24 * 3600_000;
const MOST_TEST_FILES = 50;
const BROKEN_SOURCE = ') This file is broken on purpose, to see whether the tests read this copy. (\n';

/** One condition to be tried in a copy, on a tree whose result in the attempt's own folder is known or can be had. */
interface Probe {
  attempt: Attempt;
  copy: AttemptCopy;
  condition: Condition;
  tree: string;
  options: CheckOptions;
}

type Result = Pick<Observation, 'status' | 'tests'>;

/** A maker is never paid to work in a copy whose tests run differently, or read other source than its own. */
export async function probeForMaker(attempt: Attempt, copy: AttemptCopy): Promise<void> {
  const { run, site, files } = attempt;
  const { tree } = files.latest;
  const options = checkOptions(run, 0);
  for (const condition of run.loop.done.filter((each) => 'command' in each)) {
    const probe = { attempt, copy, condition, tree, options };
    if ((await testFilesOf(probe)).length === 0) continue;
    if (!isTrusted(probe, 'reads')) {
      // The files come first, so that the person's last news during the tests is not of copying.
      await copy.update(tree);
      run.record.append({
        type: 'step.started',
        text: `Trying ${condition.name} in the copy, to see that it works there.`,
      });
    }
    if (await readsWithOneFile(probe)) continue;
    const known = run.observations.history(condition).findLast(({ left, inherited }) => left === tree && !inherited);
    const inFolder = async () => known ?? ((await evaluateAll([condition], site, options))[0] as Evaluated);
    const inCopy = await probeRuns(probe, inFolder);
    if (inCopy) await probeReads(probe, inCopy);
  }
}

/** Throws unless the result of another tree in the copy can be believed. `inFolder` is that of the probe's own tree. */
export async function probeResult(probe: Probe, result: Evaluated, inFolder: Evaluated): Promise<void> {
  if (result.status === 'holds') return (await readsWithOneFile(probe)) ? undefined : probeReads(probe, inFolder);
  // The tests that failed there must pass there on the probe's tree.
  const testFiles = await testFilesOf(probe);
  const chosen = (result.failures ?? []).map(({ name, file }) => {
    const [path, another] = file ? testFiles.filter((each) => isSameFile(each, file)) : [];
    return path && !another ? wholeFile(baseOf(probe.attempt), path) : { name, file };
  });
  const tests = [...new Map(chosen.map((test) => [JSON.stringify(test), test])).values()];
  const maySuffice = !isTrusted(probe, 'runs') && isWorthNarrowing(probe.attempt, probe.condition);
  if (!maySuffice || !(await passesInCopy(probe, tests))) await probeRuns(probe, async () => inFolder);
}

/** Whether one test file passes in the copy, and no longer does once its source is broken. If not, only all can say. */
async function readsWithOneFile(probe: Probe): Promise<boolean> {
  if (!isWorthNarrowing(probe.attempt, probe.condition)) return false;
  if (isTrusted(probe, 'reads')) return true;
  const sample = await sampleOf(probe);
  if (!sample) return false;
  const tests = [wholeFile(baseOf(probe.attempt), sample.file)];
  if (!(await passesInCopy(probe, tests))) return false;
  if (await passesInCopy(probe, tests, await withBroken(probe, sample.sources))) return false;
  if (!probe.options.signal.aborted) trust(probe, 'reads');
  return true;
}

/** The tests are looked up in the probe's own tree, where no file is broken. */
async function passesInCopy(probe: Probe, tests: ChosenTest[], tree = probe.tree): Promise<boolean> {
  const { attempt, copy, condition, options } = probe;
  const selection = { condition, tree: probe.tree, tests };
  const question = { ...selection, tree: `${tree} in a copy` };
  if (recall(attempt, question)) return true;
  const result = await evaluateNarrowed(attempt, selection, (step) => copy.evaluate(tree, [step], options));
  if (result?.status === 'holds') remember(attempt, question, result);
  return result?.status === 'holds';
}

/** A test file that did not fail when the suite last ran, and the source that it loads. */
async function sampleOf(probe: Probe) {
  const { attempt, condition, tree } = probe;
  const scope = await scopeOfProbe(probe);
  const history = attempt.run.observations.history(condition).filter(({ left }) => left);
  const failedIn = (runs: Observation[]) => (path: string) =>
    runs.some(({ tests }) => tests?.failures.some(({ file }) => file && isSameFile(path, file)));
  const failsNow = failedIn(history.slice(-1));
  const passing = (await testFilesOf(probe)).filter((path) => holdsTests(scope, path) && !failsNow(path));
  // A file that the work has cured or changed loads the source that matters, and has to be run in the copy anyway.
  const files = [
    ...passing.filter(failedIn(history)),
    ...passing.filter((path) => attempt.files.touched.has(path)),
    ...passing,
  ];
  for (const file of files.slice(0, MOST_TEST_FILES)) {
    const sources = await sourcesLoadedBy(baseOf(attempt), scope, tree, [file]);
    if (sources.length > 0) return { file, sources };
    // A compiler finds the source beside the tests, which need not import it.
    if (/\.(go|java|kt|rs)$/.test(file)) return { file, sources: [file] };
  }
  return undefined;
}

/** Throws unless the condition does as well in the copy as in the folder. Gives its result there, if it had to be run. */
async function probeRuns(probe: Probe, inFolder: () => Promise<Result>): Promise<Evaluated | undefined> {
  if (isTrusted(probe, 'runs')) return undefined;
  let inCopy = await evaluate(probe);
  const expected = inCopy.status === 'holds' ? inCopy : await inFolder();
  // A test that flakes is no fault of the copy's.
  if (isWorse(inCopy, expected)) inCopy = await evaluate(probe);
  if (probe.options.signal.aborted) return undefined;
  if (isWorse(inCopy, expected))
    throw new CannotCopy(`${probe.condition.name} does worse there than in your folder (${inCopy.summary})`);
  trust(probe, 'runs');
  return inCopy;
}

/** Throws if breaking the copy's source leaves the tests as they were, since they then read somebody else's. */
async function probeReads(probe: Probe, whole: Evaluated): Promise<void> {
  const { tests } = whole;
  const hasRunSource = whole.status === 'holds' || (tests && (tests.passed > 0 || !tests.partial));
  if (!hasRunSource || isTrusted(probe, 'reads')) return;
  const [base, scope] = [baseOf(probe.attempt), await scopeOfProbe(probe)];
  const testFiles = await testFilesOf(probe);
  const scripts = [...(await base.snapshots.entries(probe.tree, scope.reach.scripts)).keys()];
  const ofScripts = await sourcesLoadedBy(base, scope, probe.tree, scripts);
  const ofTests = await sourcesLoadedBy(base, scope, probe.tree, testFiles.slice(0, MOST_TEST_FILES));
  const showsTests = Boolean(tests && !tests.guessed);
  const paths = ofTests.length > 0 || !showsTests ? [...new Set([...ofTests, ...ofScripts])] : testFiles;
  if (paths.length === 0) return;

  const printed = ({ execution }: Evaluated) => fingerprint(execution?.output ?? '');
  const notices = async (files: string[]) => {
    const broken = await evaluate({ ...probe, tree: await withBroken(probe, files) });
    return isWorse(broken, whole) || (whole.status !== 'holds' && printed(broken) !== printed(whole));
  };
  // A script of the project's own may check something else, and have no use for the tests or their source.
  const hasOtherSubject = async () =>
    !showsTests && scripts.length > 0 && ofScripts.length === 0 && !(await notices(testFiles));
  const isBelieved = (await notices(paths)) || (await hasOtherSubject());
  if (probe.options.signal.aborted) return;
  if (!isBelieved) throw new CannotCopy(`${probe.condition.name} does not use the copy's ${listSome(paths)}`);
  trust(probe, 'reads');
}

async function withBroken({ attempt, tree }: Probe, paths: string[]): Promise<string> {
  const { snapshots } = attempt.files;
  const entry = await snapshots.store(BROKEN_SOURCE);
  return snapshots.overlay(tree, new Map(paths.map((path) => [path, entry])));
}

function isWorse(result: Result, expected: Result): boolean {
  if (result.status === 'holds') return false;
  if (expected.status === 'holds' || (result.status === 'error' && expected.status !== 'error')) return true;
  const ran = ({ tests }: Result) => (tests ? tests.passed + tests.failed : 0);
  return (result.tests?.passed ?? 0) < (expected.tests?.passed ?? 0) || ran(result) < ran(expected);
}

async function evaluate({ copy, tree, condition, options }: Probe): Promise<Evaluated> {
  return (await copy.evaluate(tree, [condition], options))[0] as Evaluated;
}

function scopeOfProbe({ attempt, condition }: Probe): Promise<Scope> {
  return scopeFor({ base: baseOf(attempt), observer: attempt.run.observations }, condition);
}

/** The test files that the command names, or else all of them. None for a command that runs no tests. */
async function testFilesOf(probe: Probe): Promise<string[]> {
  const { kind, roleOf, reach } = await scopeOfProbe(probe);
  if (kind !== 'tests' && kind !== 'coverage') return [];
  const paths = [...(await probe.attempt.files.snapshots.entries(probe.tree)).keys()];
  const tests = paths.filter((path) => CODE.test(path) && roleOf(path) === 'test');
  const named = tests.filter((path) => reach.tests.some((each) => `${path}/`.startsWith(`${each}/`)));
  return named.length > 0 ? named : tests;
}

/** A probe that passed is remembered for the project, since it costs a run of the tests. One that failed is not. */
function isTrusted(probe: Probe, aspect: 'runs' | 'reads'): boolean {
  return Date.now() - (statSync(stampOf(probe, aspect), { throwIfNoEntry: false })?.mtimeMs ?? 0) < TRUSTED_FOR_MS;
}

function trust(probe: Probe, aspect: 'runs' | 'reads'): void {
  replaceFile(stampOf(probe, aspect), '');
}

function stampOf({ attempt, condition }: Probe, aspect: string): string {
  const { root, folder } = attempt.run.record.state.info;
  return join(treeFolder(root), 'probes', `${aspect}-${nameFor(join(folder, keyOf(condition)))}`);
}
