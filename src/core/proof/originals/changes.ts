import { LINK, locate } from '../../workspace/disk.ts';
import type { Entry, TreeChange } from '../../workspace/snapshots.ts';
import type { Guard } from '../base.ts';
import { filesUnder, newlyIgnored } from '../ignored/files.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { outputOf, type Trial } from '../trial.ts';
import { takesCodeOutOfSight } from './out-of-sight.ts';
import { CODE } from './roles.ts';
import { isGuarded, type Scope } from './scope.ts';
import { isTestSide } from './test-side.ts';

/** Code beyond this size is generated, and is not searched. */
const LARGEST_SOURCE = 2 * 1024 * 1024;
/** These may be named like a test, as `TEST-Cart.xml` is. */
const REPORT = /\.(xml|tap|log|html)$/;
/** These are run by the type checker, to which other tests are ordinary source. */
const TYPE_TEST = /\.(test|spec)-d\.[cm]?tsx?$/;

/** A changed file that is source, in whole or in part. The texts are empty unless it is code or a shared file. */
export interface Source {
  change: TreeChange;
  before: string;
  after: string;
}

/** The changes since `from`, as originals to be taken whole and the rest. */
export async function sortChanges(trial: Trial, from: string, scope: Scope) {
  const { guard, now } = trial;
  const whole: TreeChange[] = [];
  const rest: Source[] = [];
  const output = await outputOf(trial);
  for (const change of await changesSince(trial, from, scope)) {
    const { path, before } = change;
    const role = scope.roleOf(path);
    if (role === 'editable' || (!before && output.has(path) && REPORT.test(path))) continue;
    const source = scope.kind === 'data' ? { change, before: '', after: '' } : await readSource(guard, change);
    if (role === 'test' && isPackageMarker(source)) continue;
    const file = before ? { path, text: source.before, tree: from } : { path, text: source.after, tree: now.tree };
    const isOriginal =
      role && role !== 'test'
        ? isGuarded(scope, path)
        : (scope.roles.includes('test') || TYPE_TEST.test(path)) && (await isTestSide(guard, scope, file));
    if (isOriginal) whole.push(change);
    else if (!output.has(path)) rest.push(source);
  }

  // A link or a file that has taken the place of a folder of originals has to make way for them.
  const isInTheWay = ({ change }: Source) =>
    !change.before && whole.some(({ path }) => path.startsWith(`${change.path}/`));
  const undone = new Set([...rest.filter(isInTheWay), ...takesCodeOutOfSight(rest, scope)]);
  return {
    whole: [...whole, ...[...undone].map(({ change }) => change)],
    sources: rest.filter((source) => !undone.has(source)),
  };
}

/** A new, empty `__init__.py` or `conftest.py` says nothing. It only lets Python find the tests and their subject. */
function isPackageMarker({ change: { path, before, after: entry }, after }: Source): boolean {
  return /(^|\/)(__init__|conftest)\.py$/.test(path) && !before && entry?.mode !== LINK && after.trim() === '';
}

/** With the ignored files that are originals: no snapshot shows such a `conftest.py`, but it is loaded all the same. */
async function changesSince({ guard, now }: Trial, from: string, scope: Scope) {
  const visible = await guard.snapshots.compare(from, now.tree);
  const changes = new Map(visible.map((change) => [change.path, change]));
  for (const path of filesUnder(guard.site.root, newlyIgnored(guard, now)).filter((each) => isGuarded(scope, each))) {
    const [before = null, after] = [changes.get(path)?.before, await guard.snapshots.capture(path)];
    if (after?.id === before?.id) changes.delete(path);
    else changes.set(path, { path, before, after });
  }
  return changes.values();
}

async function readSource({ snapshots, site }: Guard, change: TreeChange): Promise<Source> {
  const found = (CODE.test(change.path) || sharedFileAt(change.path)) && locate(site.root, change.path);
  const isWorthReading = found && (found.kind === 'absent' || found.stats.size <= LARGEST_SOURCE);
  const text = async (entry: Entry | null) =>
    isWorthReading && entry && entry.mode !== LINK ? (await snapshots.read(entry)).toString() : '';
  return { change, before: await text(change.before), after: await text(change.after) };
}
