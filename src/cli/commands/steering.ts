import { emptyLoop } from '../../core/config/defaults.ts';
import { applyFlags, type LoopFlags } from '../../core/config/flags.ts';
import { recover } from '../../core/engine/recovery/recover.ts';
import { acceptRun, continueRun } from '../../core/features/follow-up.ts';
import { formatDuration, formatMinute } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunRecord } from '../../core/store/history.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { readRun } from '../../core/store/journal.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { poll } from '../../core/store/poll.ts';
import { chosenRun, describeOutcome, liveRun, runToSteer } from '../chosen-run.ts';
import { type LiveOptions, showRun } from '../live-run.ts';
import { printLines, warn } from '../output.ts';
import { root } from '../place.ts';

const PATIENCE_MS = 60_000;

type ContinueOptions = LiveOptions &
  Pick<LoopFlags, 'maxTurns' | 'maxCost' | 'maxTime' | 'maxStall'> & {
    note?: string;
    answer?: string;
    replan?: boolean;
    unbroken?: boolean;
    allow?: string | true;
    wait?: boolean;
  };

export async function cancel(id: string | undefined): Promise<number> {
  const { runId, runFolder, live } = runToSteer(id);
  if (live) sendMessage(runFolder, { type: 'cancel' });
  // The lock goes last, so by then the run's processes are gone and the next run can start.
  await poll(20, () => !isRunLive(root, runId), AbortSignal.timeout(PATIENCE_MS));
  await recover(root);

  const record = chosenRun(runId);
  if (record.live) {
    const advice = 'Its process may be suspended. It will be cancelled as soon as that resumes.';
    warn(`Run ${runId} has not ended after ${formatDuration(PATIENCE_MS)}. ${advice}`);
    return 1;
  }
  printLines([`Run ${runId} ${live ? 'has' : 'had already'} ended (${describeOutcome(record)}).`]);
  return 0;
}

export function pause(id: string | undefined): void {
  const { runId, runFolder } = liveRun(id);
  sendMessage(runFolder, { type: 'pause' });
  printLines([`Run ${runId} will pause before its next turn. Resume it with \`donewhen continue ${runId}\`.`]);
}

export function note(text: string, id: string | undefined): void {
  if (!text.trim()) throw new Refusal('usage', 'The note is empty.');
  const { runId, runFolder } = liveRun(id);
  sendMessage(runFolder, { type: 'note', text });
  printLines([`The maker of run ${runId} will get your note in its next turn.`]);
}

export async function resumeOrContinue(id: string | undefined, options: ContinueOptions): Promise<number> {
  // A run whose runner has just been killed counts as live until it has been cleared up.
  await recover(root);
  const record = runToSteer(id);
  const { answer, note = answer, json, runId, ...changes } = options;
  if (record.live) return resume(record, note, changes);

  const { replan, unbroken, allow, wait, ...caps } = changes;
  const flags = { ...caps, allow: typeof allow === 'string' ? [allow] : [] };
  if (wait) await waitForQuota(record, flags);
  return showRun(options, (wiring) =>
    continueRun({ record, flags, note, replan, unbroken, allowDenied: allow === true, ...wiring }),
  );
}

function resume({ runId, runFolder }: RunRecord, note: string | undefined, changes: object): number {
  if (Object.keys(changes).length > 0) {
    const advice = `Resume it as it is, or first end it with \`donewhen cancel ${runId}\`.`;
    throw new Refusal('still-live', `Run ${runId} is live, and its caps and permissions are fixed. ${advice}`);
  }
  if (note) sendMessage(runFolder, { type: 'note', text: note });
  sendMessage(runFolder, { type: 'resume' });
  warn(`Run ${runId} goes on. Follow it with \`donewhen logs ${runId}\`.`);
  return 0;
}

async function waitForQuota({ loop, runFolder }: RunRecord, flags: LoopFlags): Promise<void> {
  // A bad flag is refused now, and not hours from now.
  applyFlags(emptyLoop(loop), flags);
  const resetsAt = new Date(readRun(runFolder)?.ending?.resetsAt ?? 0);
  if (resetsAt > new Date()) warn(`Waiting for the quota to reset, at ${formatMinute(resetsAt)}.`);
  // By the clock, since a timer stands still while a laptop sleeps.
  await poll(1000, () => !(resetsAt > new Date()));
}

export function accept(id: string | undefined, options: LiveOptions): Promise<number> {
  const record = chosenRun(id);
  return showRun(options, (wiring) => acceptRun({ record, ...wiring }));
}
