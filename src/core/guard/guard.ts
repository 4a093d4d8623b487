import type { Evaluated, Site } from '../conditions/kind.ts';
import type { Snapshots } from '../git/snapshots.ts';
import type { Condition, Loop } from '../loop/schema.ts';
import type { Project } from './commands/recipes.ts';
import { type Scope, scopeOf } from './originals/scope.ts';
import type { Seen } from './seen.ts';

/** What a run remembers in order to tell an earned pass from a shortcut. */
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
  scopes: Map<string, Scope>;
}

/** What is remembered about a command holds under any name, and in any loop. */
export function keyOf(condition: Condition): string {
  return 'command' in condition ? JSON.stringify([condition.cwd ?? '.', condition.command]) : condition.name;
}

export async function scopeFor(
  guard: Guard,
  { condition, tests }: Pick<Evaluated, 'condition' | 'tests'>,
): Promise<Scope> {
  const runsTests = (tests !== undefined && !tests.guessed) || guard.seen?.[keyOf(condition)]?.guessed === false;
  const key = JSON.stringify([condition.name, condition.kind, runsTests, guard.origin]);
  const scope = guard.scopes.get(key) ?? (await scopeOf(condition, runsTests, guard.site, projectAt(guard)));
  guard.scopes.set(key, scope);
  return scope;
}

/** The files as they were at the start. */
function projectAt({ snapshots, origin }: Guard): Project {
  return {
    read: async (path) =>
      /^(\.\.(\/|$)|\/)/.test(path) ? undefined : (await snapshots.readFile(origin, path))?.toString(),
    list: async () => [...(await snapshots.entries(origin)).keys()],
  };
}
