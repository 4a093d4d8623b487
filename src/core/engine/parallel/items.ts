import { listSome } from '../../model/format.ts';
import { returnsToUser } from '../../model/state.ts';
import { oneAtATime } from '../../process/queue.ts';
import type { Pair } from '../agents.ts';
import { takeInUserEdits } from '../attempt/user-edits.ts';
import type { Decision } from '../decide.ts';
import { faultDecision } from '../end/end.ts';
import { checkTurn, decideBetweenTurns, holdWhilePaused, makeTurn } from '../loop.ts';
import type { Run, Task } from '../run.ts';
import { type Conflict, catchUp, markLevel, type Worker, workerOn } from './catch-up.ts';
import { type ChosenAttempt, endAttempt, type Policy, type SideAttempt } from './group.ts';

/** Each attempt takes one item after another, and has all the agents in their order. */
export function itemsSideBySide(run: Run, pairs: Pair[], count: number): Policy {
  return {
    agents: Array.from({ length: count }, () => pairs),
    sharesBaseline: true,
    work: (attempts) => workThroughItems(run, attempts.map(workerOn)),
  };
}

/**
 * Makers work at once, and all else is done by one worker at a time: it merges in what has been accepted meanwhile,
 * and then checks, ticks and lands as a run with one maker does. So an item is only ever proven as merged.
 */
async function workThroughItems({ record, control, plan, caps }: Run, workers: Worker[]): Promise<ChosenAttempt> {
  const alone = oneAtATime();
  /** The worker that caught up last. It has all the accepted work, and knows the person's files best. */
  let latest = workers[0] as Worker;
  /** The first reason to end the run. Turns that are paid for still finish, and get their check. */
  let ending: { worker: Worker; decision: Decision } | undefined;

  async function merge(worker: Worker): Promise<Conflict | undefined> {
    const conflict = await catchUp(worker, latest);
    latest = worker;
    if (returnsToUser(worker.attempt.run.record.state)) await takeInUserEdits(worker.attempt);
    return conflict;
  }

  /** Merges, and then takes a step. Whatever that step accepts is in the worker's own files already. */
  const merged = <T>(worker: Worker, step: (conflict?: Conflict) => Promise<T>) =>
    merge(worker)
      .then(step)
      .finally(() => {
        if (latest === worker && worker.base !== worker.attempt.baseline.accepted) markLevel(worker);
      });

  async function mayTakeTurn(worker: Worker): Promise<boolean> {
    const decision = await decideBetweenTurns(worker.attempt, ({ run }) => holdWhilePaused(run));
    if (decision) ending ??= { worker, decision };
    return !ending;
  }

  /** Gives the turn's number, if there is something to check. */
  async function make(worker: Worker, task: Task, conflict?: Conflict): Promise<number | undefined> {
    if (record.state.turns.filter(({ unused }) => !unused).length >= caps.turns)
      ending ??= { worker, decision: { outcome: 'stopped', reason: 'turn-cap' } };
    if (ending) return undefined;
    const description = [task.description, conflict?.forMaker].filter(Boolean).join('\n\n');
    const turn = await makeTurn(worker.attempt, { ...task, description });
    const { files } = worker.attempt;
    const before = worker.attempt.run.record.state.turns.at(-1)?.before ?? files.latest.tree;
    for (const path of await files.snapshots.changedPaths(before, files.latest.tree)) worker.edited.add(path);
    return turn;
  }

  /** After a conflict the others wait for this maker's next turn, so that it cannot be overtaken again and again. */
  async function check(worker: Worker, task: Task, turn: number, conflict?: Conflict): Promise<void> {
    if (control.cancelled.aborted) return;
    if (!conflict) return checkTurn(worker.attempt, turn, task);
    recordConflict(worker.attempt, turn, conflict);
    const next = control.pauseAsked || !(await mayTakeTurn(worker)) ? undefined : await make(worker, task, conflict);
    if (next) await checkTurn(worker.attempt, next, task);
  }

  async function workOn(worker: Worker, task: Task): Promise<void> {
    const isOpen = () => record.state.items.some(({ id, status }) => id === task.id && status === 'open');
    worker.edited.clear();
    if (worker.base !== worker.attempt.baseline.accepted) await alone(() => merged(worker, async () => {}));
    while (isOpen() && (await mayTakeTurn(worker))) {
      const turn = await make(worker, task);
      if (turn) await alone(() => merged(worker, (conflict) => check(worker, task, turn, conflict)));
    }
  }

  const busy = new Map<Worker, { id: string; working: Promise<void> }>();
  do {
    for (const worker of workers.filter((each) => !busy.has(each) && !ending)) {
      const task = plan.nextTask(worker.attempt, new Set(busy.values().map(({ id }) => id)));
      if (!task) break;
      const working = workOn(worker, task)
        .catch((error) => {
          ending ??= { worker, decision: faultDecision(error, control.cancelled.aborted) };
        })
        .finally(() => busy.delete(worker));
      busy.set(worker, { id: task.id, working });
    }
  } while (busy.size > 0 && (await Promise.race(busy.values().map(({ working }) => working.then(() => true)))));

  // If this merge fails, `latest` stays a worker that has all the accepted work.
  if (ending) await merge(ending.worker).catch(() => {});
  for (const { attempt } of workers) {
    const item = record.state.items.find(({ id }) => id === attempt.run.record.state.turns.at(-1)?.item);
    await endAttempt(attempt, {
      reason: item?.status === 'open' ? (ending?.decision.reason ?? 'finished') : 'finished',
    });
  }
  return { attempt: latest.attempt, decision: ending?.decision ?? null };
}

function recordConflict({ run: { record, control }, files }: SideAttempt, turn: number, { paths }: Conflict): void {
  record.append({
    type: 'turn.ended',
    turn,
    progress: 'new',
    summary: `it conflicts with newer work on ${listSome(paths)}, and goes back to its maker`,
    stall: record.state.stall,
    snapshot: files.latest.tree,
    workMs: control.workMs(),
  });
}
