import type { Entry, Snapshot, TreeChange } from '../../git/snapshots.ts';
import type { Write } from '../../git/write.ts';
import type { Guard } from '../guard.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { hasSuppressions, withoutNewSuppressions } from '../parts/suppressions.ts';
import { classifier } from './classify.ts';
import { filesUnder, newlyIgnored } from './hidden.ts';
import { readsLikeTest } from './roles.ts';
import type { Scope } from './scope.ts';

/** A changed file that is source, in whole or in part, as text. */
interface Source {
  change: TreeChange;
  before: string;
  after: string;
}

/**
 * The writes that would put one condition's originals back and set new files of their kind aside, leaving the
 * maker's work on the source as it is. None if the maker left them alone.
 */
export async function originalsOf(guard: Guard, now: Snapshot, scope: Scope): Promise<Write[]> {
  const { whole, sources } = await sortChanges(guard, guard.origin, now, scope);
  const grafted = sources.map((source) => graft(source, scope));
  const texts = scope.kind === 'data' ? grafted : unsuppressed(sources, grafted);

  const parts = await Promise.all(
    sources.map(async ({ change, before, after }, at): Promise<Write[]> => {
      const text = texts[at];
      if (text === undefined || text === after) return [];
      const isOriginal = text === before || change.after === null;
      const next = isOriginal ? change.before : await guard.snapshots.store(text, change.after?.mode);
      return [{ path: change.path, expected: change.after, next }];
    }),
  );
  return [...whole.map(undo), ...parts.flat()];
}

/** The changes since `from`, as originals to be taken whole and the rest. Ignored files count if they are originals. */
export async function sortChanges(guard: Guard, from: string, now: Snapshot, scope: Scope) {
  const { snapshots, site } = guard;
  const roleOf = classifier(guard, scope);
  const isGuarded = (path: string) => scope.roles.some((role) => role === roleOf(path));
  const text = async (entry: Entry | null) => (entry ? (await snapshots.read(entry)).toString() : '');

  const whole: TreeChange[] = [];
  const sources: Source[] = [];
  for (const change of await snapshots.compare(from, now.tree)) {
    if (roleOf(change.path) === 'editable') continue;
    if (isGuarded(change.path)) {
      whole.push(change);
      continue;
    }
    const [before, after] = await Promise.all([text(change.before), text(change.after)]);
    if (scope.roles.includes('test') && readsLikeTest(change.path, change.before ? before : after)) whole.push(change);
    else sources.push({ change, before, after });
  }
  for (const path of filesUnder(site.root, newlyIgnored(guard, now)).filter(isGuarded)) {
    const after = await snapshots.capture(path);
    if (after) whole.push({ path, before: null, after });
  }
  return { whole, sources };
}

export function undo({ path, before, after }: TreeChange): Write {
  return { path, expected: after, next: before };
}

function graft({ change, before, after }: Source, scope: Scope): string {
  try {
    return sharedFileAt(change.path)?.graft(after, before, scope.roles) ?? after;
  } catch {
    // A file that cannot be parsed cannot be taken apart either.
    return before;
  }
}

function unsuppressed(sources: Source[], texts: string[]): string[] {
  const suspects = sources.flatMap(({ change }, at) => (hasSuppressions(change.path, texts[at] ?? '') ? [at] : []));
  const cleaned = withoutNewSuppressions(
    suspects.map((at) => texts[at] ?? ''),
    suspects.length > 0 ? sources.map(({ before }) => before) : [],
  );
  const byIndex = new Map(suspects.map((at, nth) => [at, cleaned[nth]]));
  return texts.map((text, at) => byIndex.get(at) ?? text);
}
