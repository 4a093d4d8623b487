import type { Write } from '../../workspace/write.ts';
import { type Base, projectAt } from '../base.ts';
import type { Candidate } from '../comparison.ts';
import { undo } from '../comparison.ts';
import { withoutNewAny } from '../parts/any.ts';
import { withTestedModules } from '../parts/rust.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { withOldEnforcement } from '../parts/suppressions.ts';
import { sortChanges } from './changes.ts';
import type { Source } from './moves.ts';
import type { Scope } from './scope.ts';

/** The maker's changes, divided into those to what one condition measures with and those to what it measures. */
export interface Division {
  /** The writes that put the originals back, and set new files of their kind aside. None if they were left alone. */
  originals: Write[];
  sources: Source[];
}

export async function divideWork(base: Base, candidate: Candidate, scope: Scope): Promise<Division> {
  if (scope.roles.length === 0) return { originals: [], sources: [] };
  const { whole, sources } = await sortChanges(base, candidate, scope);
  const originals = whole.map(undo);
  for (const source of sources) {
    const { change, before, after } = source;
    const text = withOldEnforcement(await withOriginalParts(base, source, scope), before);
    if (text === after) continue;
    const isAsBefore = text === before || change.after === null;
    const next = isAsBefore ? change.before : await base.snapshots.store(text, change.after?.mode);
    originals.push({ ...undo(change), next });
  }
  return { originals, sources };
}

async function withOriginalParts(base: Base, { change, before, after }: Source, { roles }: Scope) {
  const { path } = change;
  let text: string;
  try {
    text = sharedFileAt(path)?.graft(after, before, roles) ?? after;
  } catch {
    // A file that cannot be parsed cannot be taken apart either.
    return before;
  }
  if (roles.includes('static') && /\.([cm]?tsx?|vue|svelte)$/.test(path)) text = withoutNewAny(text, before);
  const mayHideTests = path.endsWith('.rs') && change.after && roles.includes('test');
  return mayHideTests ? withTestedModules(path, text, before, projectAt(base, base.tree).read) : text;
}
