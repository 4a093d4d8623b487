import type { Loop } from '../config/schema.ts';
import { DEFAULT_CAPS } from '../model/caps.ts';
import { blockingFinding, isPartial } from '../model/check.ts';
import { formatDuration } from '../model/format.ts';
import { returnsToUser } from '../model/state.ts';
import { takeInUserEdits } from './attempt/user-edits.ts';
import { proveFiles, recordCheck } from './check/check.ts';
import type { Decision } from './decide.ts';
import { make } from './make.ts';
import { judgeProgress } from './progress/progress.ts';
import type { Attempt, Plan, Run, Task } from './run.ts';
import { decideForMaker, takeOver } from './takeover.ts';
import { waitFor } from './waits.ts';

/** A forgotten pause must not hold the work tree's lock for ever. */
const LONGEST_PAUSE_MS = 24 * 60 * 60_000;

export function plainPlan({ caps }: Loop): Plan {
  return {
    caps: { ...DEFAULT_CAPS, ...caps },
    items: [],
    taskConditions: [],
    nextTask: () => undefined,
    check: (attempt, turn) => proveFiles(attempt, turn, { conditions: attempt.run.loop.done }),
  };
}

/** Takes turns until there is a verdict. The first check has been made. */
export async function loopUntilDecided(attempt: Attempt): Promise<Decision> {
  for (;;) {
    const decision = await decideAndPublish(attempt, () => decideBetweenTurns(attempt, pause));
    if (decision) return decision;
    await takeTurn(attempt);
  }
}

/** The verdict, or `null` once it is time for a turn. Until then the next agent may take over, or a person pause. */
export async function decideBetweenTurns(
  attempt: Attempt,
  onPause: (attempt: Attempt) => Promise<unknown>,
): Promise<Decision | null> {
  for (;;) {
    const decision = decideForMaker(attempt);
    if (await takeOver(attempt, decision)) continue;
    if (decision && (await confirmOnWholeSuite(attempt))) return decideForMaker(attempt) ?? decision;
    if (decision || !attempt.run.control.pauseAsked) return decision;
    await onPause(attempt);
  }
}

/** A test may fail only when it runs alone, so a run does not give up on a partial result while there is time for more. */
async function confirmOnWholeSuite(attempt: Attempt): Promise<boolean> {
  const { record, control, plan } = attempt.run;
  const { number: turn = 0, check } = record.state.turns.at(-1) ?? {};
  const { cancelled, outOfTime } = control.pressure();
  if (!isPartial(check) || blockingFinding(check) || cancelled || outOfTime) return false;
  await recordCheck(attempt, turn, () => plan.check(attempt, turn));
  return true;
}

async function takeTurn(attempt: Attempt): Promise<void> {
  const { record, plan } = attempt.run;
  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  const task = plan.nextTask(attempt);
  const turn = await makeTurn(attempt, task);
  if (!turn) return;
  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  await checkTurn(attempt, turn, task);
}

/** Prompts the maker. Gives the turn's number, unless it leaves nothing to check. */
export async function makeTurn(attempt: Attempt, task?: Task): Promise<number | undefined> {
  const { run, files, agents } = attempt;
  const { record, control } = run;
  if (!agents.maker) throw new Error('A turn needs a maker.');
  const turn = record.nextTurn();
  record.append({ type: 'turn.started', turn, snapshot: files.latest.tree, item: task?.id });

  const maker = await make(attempt, agents.maker, turn, task);
  record.append({ type: 'maker.ended', turn, ...maker });
  const neverBegan = maker.fault && maker.fault.kind !== 'crash' && maker.changes.count === 0;
  return control.cancelled.aborted || neverBegan ? undefined : turn;
}

/** Checks the maker's work, and sees whether that was progress. */
export async function checkTurn(attempt: Attempt, turn: number, task?: Task): Promise<void> {
  const { run, files, best } = attempt;
  const { record, control, plan } = run;
  const checked = await recordCheck(attempt, turn, () => (task ?? plan).check(attempt, turn));
  const progress = judgeProgress(best, record.state, checked);
  record.append({ type: 'turn.ended', turn, ...progress, snapshot: files.latest.tree, workMs: control.workMs() });
}

/** Says whether the person resumed the run. */
export async function holdWhilePaused(run: Run): Promise<boolean> {
  const { control, record } = run;
  const wait = { why: 'pause', text: 'Paused between turns.' } as const;
  const resumed = await waitFor(run, wait, LONGEST_PAUSE_MS, () => !control.pauseAsked);
  if (!resumed && !control.cancelled.aborted) {
    record.notice(`The pause reached its limit of ${formatDuration(LONGEST_PAUSE_MS)}.`);
    control.cancel();
  }
  return resumed;
}

/** Holds the run between turns. What changes meanwhile is the person's, and gets a fresh check. */
async function pause(attempt: Attempt): Promise<void> {
  const { run, files } = attempt;
  const { record, plan } = run;
  const resumed = await holdWhilePaused(run);
  const before = files.latest.tree;
  await files.record('person');
  if (returnsToUser(record.state)) await takeInUserEdits(attempt);
  const turn = record.state.turns.at(-1)?.number ?? 0;
  if (resumed && files.latest.tree !== before) await recordCheck(attempt, turn, () => plan.check(attempt, turn));
}

/** What `decide` says, once the run's publisher has had its say. Until then no pass is final. */
export async function decideAndPublish<D extends Decision | null>(
  attempt: Attempt,
  decide: () => D | Promise<D>,
): Promise<D | Decision> {
  for (;;) {
    const decision = await decide();
    const instead = await attempt.run.publisher?.advance(attempt, decision);
    if (instead !== 'decide-again') return instead ?? decision;
  }
}
