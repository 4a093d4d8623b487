import type { Snapshot, TreeChange } from '../../git/snapshots.ts';
import type { Write } from '../../git/write.ts';
import type { Guard } from '../guard.ts';
import { withTestedModules } from '../parts/rust.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { withOldSuppressions } from '../parts/suppressions.ts';
import { type Source, sortChanges } from './changes.ts';
import type { Scope } from './scope.ts';

/**
 * The writes that would put one condition's originals back and set new files of their kind aside, leaving the
 * maker's work on the source as it is. None if the maker left them alone.
 */
export async function originalsOf(guard: Guard, now: Snapshot, scope: Scope): Promise<Write[]> {
  const { whole, sources } = await sortChanges(guard, guard.origin, now, scope);
  const grafted = await Promise.all(sources.map((source) => graft(guard, source, scope)));
  const befores = sources.map(({ before }) => before);
  const texts = scope.kind === 'data' ? grafted : withOldSuppressions(grafted, befores);

  const writes = whole.map(undo);
  for (const [at, { change, before, after }] of sources.entries()) {
    const text = texts[at] ?? after;
    if (text === after) continue;
    const isOriginal = text === before || change.after === null;
    const next = isOriginal ? change.before : await guard.snapshots.store(text, change.after?.mode);
    writes.push({ path: change.path, expected: change.after, next });
  }
  return writes;
}

export function undo({ path, before, after }: TreeChange): Write {
  return { path, expected: after, next: before };
}

async function graft({ snapshots, origin }: Guard, { change, before, after }: Source, { roles }: Scope) {
  let text: string;
  try {
    text = sharedFileAt(change.path)?.graft(after, before, roles) ?? after;
  } catch {
    // A file that cannot be parsed cannot be taken apart either.
    return before;
  }
  if (!change.path.endsWith('.rs') || !change.after || !roles.includes('test')) return text;
  return withTestedModules(change.path, text, before, async (path) =>
    (await snapshots.readFile(origin, path))?.toString(),
  );
}
