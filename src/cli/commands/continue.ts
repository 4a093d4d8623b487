import { emptyLoop } from '../../core/config/defaults.ts';
import { applyFlags, type LoopFlags } from '../../core/config/flags.ts';
import { continueRun } from '../../core/features/follow-up.ts';
import { formatMinute } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunRecord } from '../../core/store/history.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { readRun } from '../../core/store/journal.ts';
import { poll } from '../../core/store/poll.ts';
import { runToSteer } from '../chosen-run.ts';
import { type LiveOptions, showRun } from '../live-run.ts';
import { warn } from '../output.ts';

type Options = LiveOptions &
  Pick<LoopFlags, 'maxTurns' | 'maxCost' | 'maxTime' | 'maxStall'> & {
    note?: string;
    answer?: string;
    replan?: boolean;
    allow?: string | true;
    wait?: boolean;
  };

export default async function proceed(id: string | undefined, options: Options): Promise<number> {
  const record = runToSteer(id);
  const { answer, note = answer, json, runId, ...changes } = options;
  if (record.live) return resume(record, note, changes);

  const { replan, allow, wait, ...caps } = changes;
  const flags = { ...caps, allow: typeof allow === 'string' ? [allow] : [] };
  if (wait) await waitForQuota(record, flags);
  return showRun(options, (wiring) =>
    continueRun({ record, flags, note, replan, allowDenied: allow === true, ...wiring }),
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
