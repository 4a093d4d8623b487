import type { Condition, Loop } from '../config/schema.ts';
import type { Installed } from '../workspace/installed-versions.ts';
import type { TreeChange } from '../workspace/snapshots.ts';
import type { Write } from '../workspace/write.ts';
import type { Base } from './base.ts';
import { projectAt } from './base.ts';
import type { Evaluated } from './conditions/kind.ts';
import type { Observation, Observer } from './observations.ts';
import type { Scope } from './originals/scope.ts';
import { scopeOf } from './originals/scope.ts';

/** The tree that is to be proven, with what its id leaves out. */
export interface Candidate {
  tree: string;
  /** Files that checks have written, such as their reports. They are nobody's work. */
  outputs: ReadonlySet<string>;
  /** Paths that have been ignored since the work began. */
  hidden: string[];
  /** The files that were ignored from the start, and have been written since. */
  editedIgnoredFiles(): string[];
  /** A changed file in each folder of installed packages. After an install, only what changed later counts. */
  editedPackages(wasInstallExpected: boolean): string[];
  /** What is installed for a manifest, where that can be seen. `isChecked`: a check runs in its folder. */
  installedFor(manifest: string, isChecked: boolean): Installed | undefined;
}

/** A base and a candidate, with the means to run conditions on them and on any mixture of the two. */
export interface Comparison {
  base: Base;
  candidate: Candidate;
  observer: Observer;
}

const scopesByLoop = new WeakMap<Loop, Map<string, Scope>>();

export async function scopeFor(
  { base, observer }: { base: Base; observer: Pick<Observer, 'history'> },
  condition: Condition,
): Promise<Scope> {
  const runsTests = observer.history(condition).some(({ tests }) => tests && !tests.guessed);
  const scopes = scopesByLoop.get(base.loop) ?? new Map<string, Scope>();
  const key = JSON.stringify([condition, runsTests, base.tree]);
  const scope = scopes.get(key) ?? (await scopeOf(base, projectAt(base, base.tree), condition, runsTests));
  scopesByLoop.set(base.loop, scopes.set(key, scope));
  return scope;
}

/** The tree that the candidate would be after these writes. */
export function treeWith({ base, candidate }: Comparison, writes: Write[]): Promise<string> {
  return base.snapshots.overlay(candidate.tree, new Map(writes.map(({ path, next }) => [path, next])));
}

export async function observeWith(
  comparison: Comparison,
  writes: Write[],
  conditions: Condition[],
): Promise<Evaluated[]> {
  return comparison.observer.observe(await treeWith(comparison, writes), conditions);
}

/** The observations of a condition that were made against the present base. */
export function historyOf({ base, observer }: Comparison, condition: Condition): Observation[] {
  return observer.history(condition).filter((observation) => observation.base === base.tree);
}

export function undo({ path, before, after }: TreeChange): Write {
  return { path, expected: after, next: before };
}
