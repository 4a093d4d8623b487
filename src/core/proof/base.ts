import type { Condition, Loop } from '../config/schema.ts';
import type { Project } from '../project/commands/recipes.ts';
import type { Snapshots } from '../workspace/snapshots.ts';
import type { Evaluated, Site } from './conditions/kind.ts';
import { type Scope, scopeOf } from './originals/scope.ts';
import type { Seen } from './seen/seen.ts';

/**
 * What a run remembers in order to tell an earned pass from a shortcut. The guard rests on one distinction: a file is
 * either the work, or part of what the work is measured with. Those are the originals, and the maker's version of them
 * never decides alone. `originals/` draws that line for a condition, and `examine.ts` has the rules that use it.
 */
export interface Guard {
  snapshots: Snapshots;
  site: Site;
  loop: Loop;
  /** The snapshot that the originals come from. A file that the person saves or accepts is updated in it. */
  origin: string;
  /** The snapshot where the work under judgement begins: the origin, until a checklist item is settled. */
  checkpoint: string;
  /** By condition: what its tests did on the originals. `null` after a person's edits, until it is measured again. */
  seen: Record<string, Seen> | null;
  /** By condition: the snapshots on which it failed. */
  failedOn: Record<string, string[]>;
  /** When the work began, by the wall clock. */
  since: number;
  /** The ignored paths that are not the maker's doing. */
  ignored: Set<string>;
  /** Kept by `scopeFor`. */
  scopes: Map<string, Scope>;
}

/** What is remembered about a command holds under any name, and in any loop. Its coverage is another matter. */
export function keyOf(condition: Condition): string {
  if (!('command' in condition)) return condition.name;
  const key = JSON.stringify([condition.cwd ?? '.', condition.command]);
  return condition.kind === 'coverage' ? `coverage ${key}` : key;
}

export async function scopeFor(
  guard: Guard,
  { condition, tests }: Pick<Evaluated, 'condition' | 'tests'>,
): Promise<Scope> {
  const runsTests = (tests !== undefined && !tests.guessed) || guard.seen?.[keyOf(condition)]?.guessed === false;
  const key = JSON.stringify([condition.name, condition.kind, runsTests, guard.origin]);
  const scope = guard.scopes.get(key) ?? (await scopeOf(guard, projectAt(guard, guard.origin), condition, runsTests));
  guard.scopes.set(key, scope);
  return scope;
}

export function projectAt({ snapshots }: Guard, tree: string): Project {
  return {
    read: async (path) =>
      /^(\.\.(\/|$)|\/)/.test(path) ? undefined : (await snapshots.readFile(tree, path))?.toString(),
    list: async () => [...(await snapshots.entries(tree)).keys()],
  };
}
