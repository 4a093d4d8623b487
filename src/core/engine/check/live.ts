import { join, posix } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import { listSome } from '../../model/format.ts';
import type { Candidate } from '../../proof/comparison.ts';
import { scopeFor } from '../../proof/comparison.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Observation } from '../../proof/observations.ts';
import { CODE } from '../../proof/originals/roles.ts';
import { isGuarded } from '../../proof/originals/scope.ts';
import { sharedFileAt } from '../../proof/parts/shared-files.ts';
import { makeFolder } from '../../store/files.ts';
import { newRunId } from '../../store/ids.ts';
import { turnFolder } from '../../store/paths.ts';
import { filesUnder } from '../../workspace/ignored-files.ts';
import { editedIgnoredFiles, editedPackages } from '../../workspace/installed-packages.ts';
import { installedFor } from '../../workspace/installed-versions.ts';
import type { Entries, Entry, Snapshots, TreeChange } from '../../workspace/snapshots.ts';
import type { Attempt, Run } from '../run.ts';
import { baseOf } from '../run.ts';
import type { Narrowing } from './failing-first.ts';
import { evaluateFailingFirst } from './failing-first.ts';
import { hangsAfterMs } from './slow.ts';

/** The conditions as they ran on an attempt's own files. */
export interface LiveCheck {
  attempt: Attempt;
  options: CheckOptions;
  results: Evaluated[];
  candidate: Candidate;
  /** The candidate as the commands left it. */
  left: string;
  /** Ignored files that the candidate's tree holds all the same. */
  hiddenOriginals: string[];
  /** The files that changed meanwhile, so that the results say nothing of what is on disk now. */
  moved: string[];
  /** Another tree has since been checked in the same folder. */
  hasSwapped?: boolean;
  /** The results are partial ones, and the whole commands are yet to run. */
  isPresumed?: boolean;
}

/** A proof of presumed results can go no further with partial runs alone. */
export class NeedsWholeRun extends Error {}

/** The files changed under a check, so that what it has found so far is void. */
export class FilesMoved extends Error {
  constructor(paths: string[]) {
    super(listSome(paths));
  }
}

export function checkOptions(
  { record, control, runFolder, time, loop, observations }: Run,
  turn: number,
): CheckOptions {
  const folder = makeFolder(turnFolder(runFolder, turn));
  // A first check that started from the last run's result says nothing of how long a whole one takes.
  const wholeMs = loop.done.map((condition) => observations.history(condition)[0]?.ms ?? 0);
  const checkMs = Math.max(record.state.firstCheck?.ms ?? 0, ...wholeMs);
  // The files of a turn that the time cap cut short still get their check, and a second one on the originals.
  const graceMs = turn === 0 ? 0 : Math.min(10_000 + 4 * checkMs, 10 * 60_000);
  return {
    signal: control.stopsAfter(graceMs),
    message: record.state.turns.at(-1)?.maker?.message ?? '',
    nextLog: () => join(folder, `check-${newRunId()}.log`),
    // The steps of a partial run have their condition's name.
    hangsAfterMs: ({ name }) =>
      hangsAfterMs(loop.done.filter((each) => each.name === name).flatMap(observations.history)),
    onTime(ms) {
      time.checksMs += ms;
    },
  };
}

/**
 * Runs the conditions where the maker worked, and names the tree that the results belong to. With `narrowing`, a
 * failure of some tests is result enough, and `onPresumed` hears when they pass.
 */
export async function checkLive(
  attempt: Attempt,
  conditions: readonly Condition[],
  options: CheckOptions,
  narrowing?: Narrowing,
  onPresumed?: (live: LiveCheck) => Promise<void>,
): Promise<LiveCheck> {
  const { run, files, baseline } = attempt;
  const { snapshots } = files;
  const hiddenEntries = await hiddenOriginals(attempt, conditions);
  const [tree, base] = [await snapshots.overlay(files.latest.tree, hiddenEntries), baseline.tree];
  const previous = conditions.flatMap((each) =>
    [run.observations.history(each), run.observations.partialRuns(each)].flatMap(
      (runs) => runs.findLast(({ left }) => left) ?? [],
    ),
  );
  const period = { from: files.since, to: Date.now() };
  const common = { attempt, options, hiddenOriginals: [...hiddenEntries.keys()] };
  const beforeWhole = async (results: Evaluated[]) => {
    const candidate = await candidateOf(attempt, tree, [], period);
    await onPresumed?.({ ...common, results, candidate, left: tree, moved: [], isPresumed: true });
  };

  const results = await evaluateFailingFirst(attempt, { conditions, tree, narrowing, beforeWhole }, options);
  const { changes, edits } = await files.record('tools');
  const left = await snapshots.overlay(files.latest.tree, hiddenEntries);
  run.observations.add({ tree, base, left: edits.length === 0 ? left : undefined }, results);

  const candidate = await candidateOf(attempt, tree, changes, period);
  const moved = [...edits, ...(await withoutStamps(snapshots, changes, previous))].map(({ path }) => path);
  return { ...common, results, candidate, left, moved };
}

/** `written` is what the commands changed, and `period` is when the maker worked. */
async function candidateOf(
  attempt: Attempt,
  tree: string,
  written: TreeChange[],
  period: { from: number; to: number },
): Promise<Candidate> {
  const { files, site } = attempt;
  const hidden = files.hidden();
  const old = files.latest.ignored.filter((path) => !hidden.includes(path));
  return {
    tree,
    hidden,
    outputs: await outputsOf(attempt, written),
    editedIgnoredFiles: () => editedIgnoredFiles(site.root, old, period),
    editedPackages: (wasInstallExpected) => editedPackages(site.root, old, period, wasInstallExpected),
    installedFor: (manifest, isChecked) => installedFor(join(site.root, manifest), isChecked),
  };
}

/** No snapshot shows an ignored `conftest.py` of the maker's, but it is loaded all the same. */
async function hiddenOriginals(attempt: Attempt, conditions: readonly Condition[]): Promise<Entries> {
  const { run, files, site } = attempt;
  const entries: Entries = new Map();
  const paths = filesUnder(site.root, files.hidden());
  for (const condition of paths.length > 0 ? conditions : []) {
    const scope = await scopeFor({ base: baseOf(attempt), observer: run.observations }, condition);
    for (const path of paths.filter((each) => isGuarded(scope, each)))
      entries.set(path, await files.snapshots.capture(path));
  }
  return entries;
}

/** What this check wrote, except code that a formatter may have been over, and the new files of earlier checks. */
async function outputsOf({ files, baseline }: Attempt, written: TreeChange[]): Promise<Set<string>> {
  const work = await files.snapshots.compare(baseline.accepted, files.latest.tree);
  const outputs = [
    ...written.filter(({ path }) => !CODE.test(path) && !sharedFileAt(path)),
    ...work.filter(({ path, before }) => !before && !files.touched.has(path)),
  ];
  return new Set(outputs.map(({ path }) => path));
}

/**
 * Leaves out the files to which each check gives new bytes, such as a report or a time stamp. The check before must have
 * written the same file, or added one to the same folder. In code, nothing but numbers may differ.
 */
async function withoutStamps(
  snapshots: Snapshots,
  changes: TreeChange[],
  previous: Observation[],
): Promise<TreeChange[]> {
  if (changes.length === 0) return [];
  const earlier = (await Promise.all(previous.map(({ tree, left = tree }) => snapshots.compare(tree, left)))).flat();
  const written = new Set(earlier.map(({ path, after }) => `${after?.id} ${path}`));
  const folders = new Set(earlier.filter(({ before }) => !before).map(({ path }) => posix.dirname(path)));
  const shapeOf = async (entry: Entry | null) =>
    entry && `${await snapshots.read(entry)}`.replace(/[\da-f]*\d[\da-f]*/g, '');

  const others: TreeChange[] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    const isRepeated = before ? written.has(`${before.id} ${path}`) : folders.has(posix.dirname(path));
    const isStamp = isRepeated && (!CODE.test(path) || (await shapeOf(before)) === (await shapeOf(after)));
    if (!isStamp) others.push(change);
  }
  return others;
}
