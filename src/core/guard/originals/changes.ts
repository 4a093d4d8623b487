import { LINK, locate } from '../../git/disk.ts';
import type { Entry, Snapshot, TreeChange } from '../../git/snapshots.ts';
import type { Guard } from '../guard.ts';
import { filesUnder, newlyIgnored } from '../ignored/files.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { classifier } from './classify.ts';
import { isMisnamedSource } from './misnamed.ts';
import { CODE, readsLikeTest } from './roles.ts';
import type { Scope } from './scope.ts';

/** Code beyond this size is generated, and is not searched. */
const LARGEST_SOURCE = 2 * 1024 * 1024;

/** A changed file that is source, in whole or in part. The texts are empty unless it is code or a shared file. */
export interface Source {
  change: TreeChange;
  before: string;
  after: string;
}

/** The changes since `from`, as originals to be taken whole and the rest. Ignored files count if they are originals. */
export async function sortChanges(guard: Guard, from: string, now: Snapshot, scope: Scope) {
  const { snapshots, site } = guard;
  const roleOf = classifier(guard, scope);
  const isGuarded = (path: string) => scope.roles.some((role) => role === roleOf(path));

  const changes = new Map((await snapshots.compare(from, now.tree)).map((change) => [change.path, change]));
  for (const path of filesUnder(site.root, newlyIgnored(guard, now)).filter(isGuarded)) {
    const [before = null, after] = [changes.get(path)?.before, await snapshots.capture(path)];
    if (after?.id === before?.id) changes.delete(path);
    else changes.set(path, { path, before, after });
  }

  const whole: TreeChange[] = [];
  const sources: Source[] = [];
  for (const change of changes.values()) {
    const { path, before } = change;
    const role = roleOf(path);
    if (role === 'editable') continue;
    if (
      isGuarded(path) &&
      !(role === 'test' && (await isMisnamedSource(guard, before ? from : now.tree, path, roleOf)))
    ) {
      whole.push(change);
      continue;
    }
    const source = await readSource(guard, change);
    const isTest = scope.roles.includes('test') && readsLikeTest(path, before ? source.before : source.after);
    if (isTest || (scope.roles.includes('script') && cutsOffPackage(change))) whole.push(change);
    else sources.push(source);
  }
  // A link or a file that has taken the place of a folder of originals has to make way for them.
  const isInTheWay = ({ change }: Source) => whole.some(({ path }) => path.startsWith(`${change.path}/`));
  const blockers = sources.filter((source) => !source.change.before && isInTheWay(source));
  return {
    whole: [...whole, ...blockers.map(({ change }) => change)],
    sources: sources.filter((source) => !blockers.includes(source)),
  };
}

async function readSource({ snapshots, site }: Guard, change: TreeChange): Promise<Source> {
  const found = (CODE.test(change.path) || sharedFileAt(change.path)) && locate(site.root, change.path);
  const isWorthReading = found && (found.kind === 'absent' || found.stats.size <= LARGEST_SOURCE);
  const text = async (entry: Entry | null) =>
    isWorthReading && entry && entry.mode !== LINK ? (await snapshots.read(entry)).toString() : '';
  return { change, before: await text(change.before), after: await text(change.after) };
}

/** `go test ./...` does not go into a folder that has a module of its own. */
function cutsOffPackage({ path, before }: TreeChange): boolean {
  return !before && path.endsWith('/go.mod');
}
