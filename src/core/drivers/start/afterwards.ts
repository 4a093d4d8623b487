import { forgetRuns } from '../../git/prune.ts';
import type { RunState } from '../../model/state.ts';
import type { Run } from '../../run/run.ts';
import { pruneRuns } from '../../store/prune.ts';
import { notify } from '../notify.ts';

/** What follows an ending and cannot change it: telling `notify`, and pruning old runs. */
export async function afterwards({ record: { state }, guard: { loop, site } }: Run): Promise<RunState> {
  const prune = async () => forgetRuns(state.info.root, pruneRuns(state.info.root));
  await Promise.allSettled([notify(state, loop, site.supervisor), prune()]);
  return state;
}
