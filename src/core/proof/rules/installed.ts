import { listSome } from '../../model/format.ts';
import type { Comparison } from '../comparison.ts';
import { uninstalledDependencies } from '../dependencies.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

/** A command runs on what is installed, so its pass says nothing of a dependency that has only been written down. */
export async function ranOnWhatIsDeclared(comparison: Comparison, { scope }: ClaimedPass): Promise<Ruling> {
  if (scope.kind === 'data' || scope.kind === 'none') return undefined;
  const disagreements = await uninstalledDependencies(comparison, scope.reach.folders);
  if (disagreements.length === 0) return undefined;
  const message = `${listSome(disagreements)}. The checks have to run with the declared versions, so install the dependencies.`;
  return { finding: { kind: 'not-installed', blocks: true, message } };
}
