import { recover } from '../../core/engine/recovery/recover.ts';
import { formatDuration } from '../../core/model/format.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { poll } from '../../core/store/poll.ts';
import { chosenRun, describeOutcome, runToSteer } from '../chosen-run.ts';
import { printLines, warn } from '../output.ts';
import { root } from '../place.ts';

const PATIENCE_MS = 60_000;

export default async function cancel(id: string | undefined): Promise<number> {
  const { runId, runFolder, live } = runToSteer(id);
  if (live) sendMessage(runFolder, { type: 'cancel' });
  // The lock goes last, so by then the run's processes are gone and the next run can start.
  await poll(20, () => !isRunLive(root, runId), AbortSignal.timeout(PATIENCE_MS));
  await recover(root);

  const record = chosenRun(runId);
  if (record.live) {
    const advice = 'Its runner may be suspended, and will cancel as soon as it resumes.';
    warn(`Run ${runId} has not ended after ${formatDuration(PATIENCE_MS)}. ${advice}`);
    return 1;
  }
  printLines([`Run ${runId} ${live ? 'has' : 'had already'} ended (${describeOutcome(record)}).`]);
  return 0;
}
