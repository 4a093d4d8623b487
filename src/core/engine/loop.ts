import type { Loop } from '../config/schema.ts';
import { DEFAULT_CAPS } from '../model/caps.ts';
import { formatDuration } from '../model/format.ts';
import { returnsToUser } from '../model/state.ts';
import type { ConfiguredAgent } from './agents.ts';
import { takeInUserEdits } from './attempt/user-edits.ts';
import { proveFiles, recordCheck } from './check/check.ts';
import type { Decision } from './decide.ts';
import { decide } from './decide.ts';
import { make } from './make.ts';
import { judgeProgress } from './progress/progress.ts';
import type { Attempt, Plan } from './run.ts';
import { waitFor } from './waits.ts';

/** A forgotten pause must not hold the work tree's lock for ever. */
const LONGEST_PAUSE_MS = 24 * 60 * 60_000;

export function plainPlan({ caps }: Loop): Plan {
  return {
    caps: { ...DEFAULT_CAPS, ...caps },
    items: [],
    taskConditions: [],
    nextTask: () => undefined,
    check: (attempt, turn, revise) => proveFiles(attempt, turn, { conditions: attempt.run.loop.done, revise }),
  };
}

/** Takes turns until there is a verdict. The first check has been made. */
export async function loopUntilDecided(attempt: Attempt, maker: ConfiguredAgent): Promise<Decision> {
  const { record, control } = attempt.run;
  for (;;) {
    const decision = decide(record.state, control.pressure());
    if (decision) return decision;
    if (control.pauseAsked) await pause(attempt);
    else await takeTurn(attempt, maker, record.state.turns.length + 1);
  }
}

/** Prompt the maker, check its work, and see whether that was progress. */
async function takeTurn(attempt: Attempt, agent: ConfiguredAgent, turn: number): Promise<void> {
  const { run, files, best } = attempt;
  const { record, control, plan } = run;
  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  const task = plan.nextTask(attempt);
  record.append({ type: 'turn.started', turn, snapshot: files.latest.tree, item: task?.id });

  const maker = await make(attempt, agent, turn, task);
  record.append({ type: 'maker.ended', turn, ...maker });
  const neverBegan = maker.fault && maker.fault.kind !== 'crash' && maker.changes.count === 0;
  if (control.cancelled.aborted || neverBegan) return;

  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  const checked = await recordCheck(attempt, turn, () => (task ?? plan).check(attempt, turn));
  const progress = judgeProgress(best, record.state, checked);
  record.append({ type: 'turn.ended', turn, ...progress, snapshot: files.latest.tree, workMs: control.workMs() });
}

/** Holds the run between turns. What changes meanwhile is the person's, and gets a fresh check. */
async function pause(attempt: Attempt): Promise<void> {
  const { run, files } = attempt;
  const { control, record, plan } = run;
  const wait = { why: 'pause', text: 'Paused between turns.' } as const;
  const resumed = await waitFor(run, wait, LONGEST_PAUSE_MS, () => !control.pauseAsked);
  if (!resumed && !control.cancelled.aborted) {
    record.notice(`The pause reached its limit of ${formatDuration(LONGEST_PAUSE_MS)}.`);
    control.cancel();
  }
  const before = files.latest.tree;
  await files.record('person');
  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  const turn = record.state.turns.length;
  if (resumed && files.latest.tree !== before) await recordCheck(attempt, turn, () => plan.check(attempt, turn));
}
