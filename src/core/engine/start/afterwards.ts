import type { RunState } from '../../model/state.ts';
import { pruneRuns } from '../../store/prune.ts';
import { forgetRuns } from '../../workspace/prune.ts';
import { notify } from '../notify.ts';
import type { Run } from '../run.ts';

/** What follows an ending and cannot change it: telling `notify`, and pruning old runs. */
export async function afterwards({ record: { state }, guard: { loop, site } }: Run): Promise<RunState> {
  const prune = async () => forgetRuns(state.info.root, pruneRuns(state.info.root));
  await Promise.allSettled([notify(state, loop, site.supervisor), prune()]);
  return state;
}
