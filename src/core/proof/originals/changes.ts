import { LINK } from '../../workspace/disk.ts';
import type { Entry, TreeChange } from '../../workspace/snapshots.ts';
import type { Base } from '../base.ts';
import type { Candidate } from '../comparison.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import type { Source } from './moves.ts';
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

/** The changes since `from`, as originals to be taken whole and the rest. */
export async function sortChanges(base: Base, candidate: Candidate, scope: Scope, from = base.tree) {
  const whole: TreeChange[] = [];
  const rest: Source[] = [];

  for (const change of await base.snapshots.compare(from, candidate.tree)) {
    const { path, before } = change;
    const role = scope.roleOf(path);
    if (role === 'editable' || (!before && candidate.outputs.has(path) && REPORT.test(path))) continue;
    const source = scope.kind === 'data' ? { change, before: '', after: '' } : await readSource(base, change);
    if (role === 'test' && isPackageMarker(source)) continue;
    const file = before
      ? { path, text: source.before, tree: from }
      : { path, text: source.after, tree: candidate.tree };
    const isOriginal =
      role && role !== 'test'
        ? isGuarded(scope, path)
        : (scope.roles.includes('test') || TYPE_TEST.test(path)) && (await isTestSide(base, scope, file));
    if (isOriginal) whole.push(change);
    else if (!candidate.outputs.has(path)) rest.push(source);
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

async function readSource({ snapshots }: Base, change: TreeChange): Promise<Source> {
  const isWorthReading = CODE.test(change.path) || sharedFileAt(change.path);
  const bytes = async (entry: Entry | null) =>
    isWorthReading && entry && entry.mode !== LINK ? snapshots.read(entry) : Buffer.alloc(0);
  const after = await bytes(change.after);
  if (after.length > LARGEST_SOURCE) return { change, before: '', after: '' };
  return { change, before: `${await bytes(change.before)}`, after: `${after}` };
}
