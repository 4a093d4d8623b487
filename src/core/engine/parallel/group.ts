import type { AttemptEnding } from '../../model/events.ts';
import { oneAtATime } from '../../process/queue.ts';
import { poll } from '../../store/poll.ts';
import type { Copy } from '../../workspace/copies/pool.ts';
import type { Pair } from '../agents.ts';
import { baselineFor, inCopy } from '../attempt/open.ts';
import { runSetup } from '../attempt/setup.ts';
import type { Control } from '../control.ts';
import type { Decision } from '../decide.ts';
import { recordLastEdits } from '../end/end.ts';
import { recorderFor } from '../recorder.ts';
import type { Attempt, Run } from '../run.ts';
import { shareBudget } from './shares.ts';

/** One of several attempts that work at once. Its `run` shows it only its own turns, copy and baseline. */
export interface SideAttempt extends Attempt {
  readonly copy: Copy;
  /** Ends its maker and its checks, and nobody else's. */
  stop(): void;
}

/** The attempt whose files a run goes on with, and the verdict on them if there is one yet. */
export interface ChosenAttempt {
  attempt: SideAttempt;
  decision: Decision | null;
}

/** How the attempts differ. With `sharesBaseline` they build one result, and otherwise each builds its own. */
export interface Policy {
  /** For each attempt, its makers in order. */
  agents: Pair[][];
  sharesBaseline: boolean;
  work(attempts: SideAttempt[]): Promise<ChosenAttempt>;
}

/** Starts the policy's attempts from the files of `first`, each in a copy. The chosen one then stands for the run. */
export async function workSideBySide(
  first: Attempt,
  policy: Policy,
): Promise<{ attempt: Attempt } & Pick<ChosenAttempt, 'decision'>> {
  const { run } = first;
  const finished = new AbortController();
  const clock = stopClockWhileAllWait(run, finished.signal);
  try {
    const { attempt, decision } = await policy.work(await openAttempts(first, policy));
    attempt.run.record.append({ type: 'attempt.chosen' });
    return { attempt: { ...attempt, run }, decision };
  } finally {
    finished.abort();
    await clock;
  }
}

/** Records what the attempt leaves. A copy of which no snapshot can be taken is kept. */
export async function endAttempt(
  attempt: SideAttempt,
  ending: Pick<AttemptEnding, 'reason' | 'detail'>,
): Promise<void> {
  const { run, files, copy } = attempt;
  const { state } = run.record;
  const from = state.attempts?.find(({ number }) => number === run.record.attempt)?.from ?? files.latest.tree;
  try {
    if (!state.turns.at(-1)?.maker) await recordLastEdits(attempt);
    const changes = await files.snapshots.summarize(from, files.latest.tree);
    run.record.append({ type: 'attempt.ended', ...ending, snapshot: files.latest.tree, changes });
  } catch (error) {
    copy.keep();
    run.record.notice(
      `No last snapshot could be taken, so this work is only in ${copy.path}: ${(error as Error).message}`,
    );
    run.record.append({ type: 'attempt.ended', ...ending });
  }
}

async function openAttempts(first: Attempt, { agents, sharesBaseline }: Policy): Promise<SideAttempt[]> {
  const { record, loop, lock } = first.run;
  const shared: Run['shared'] = {
    checks: loop.parallelChecks ? undefined : oneAtATime(),
    budget: shareBudget(() => record.state.attempts?.filter(({ ending }) => !ending).length ?? 1),
  };
  if (first.otherTrees.copy) lock.releaseCopy(first.otherTrees.copy);

  async function open(pairs: Pair[], number: number, userFiles: Attempt['userFiles']): Promise<SideAttempt> {
    const stopped = new AbortController();
    const control = ownControl(first.run.control, stopped.signal);
    const run = { ...first.run, record: recorderFor(record, number), control, shared };
    // Each has a conversation of its own.
    const [{ maker, checker }, ...later] = pairs.map((pair) => ({ ...pair, maker: { ...pair.maker } })) as [Pair];
    const { tree } = first.files.latest;
    run.record.append({ type: 'attempt.started', maker: maker.label, checker: checker?.label ?? null, from: tree });

    const baseline = sharesBaseline ? first.baseline : baselineFor(run, first.baseline);
    const own = { run, baseline, userFiles, agents: { maker, checker, later }, best: structuredClone(first.best) };
    const copy = lock.leaseCopy();
    const attempt = await inCopy({ ...first, ...own }, copy, tree);
    return { ...attempt, copy, stop: () => stopped.abort() };
  }

  // The first copy is probed for all of them.
  const [firstPairs = [], ...others] = agents;
  const probed = await open(firstPairs, 1, first.userFiles);
  const opening = others.map((pairs, index) => open(pairs, index + 2, probed.userFiles));
  await Promise.allSettled(opening);
  const attempts = [probed, ...(await Promise.all(opening))];
  for (const attempt of attempts) await runSetup(attempt);
  return attempts;
}

/** The run's caps and a person's cancel or pause reach every attempt. Its own stop and its own waits reach no other. */
function ownControl(control: Control, stopped: AbortSignal): Control {
  const cancelled = AbortSignal.any([control.cancelled, stopped]);
  return {
    ...control,
    cancelled,
    stopsAfter: (graceMs) => AbortSignal.any([control.stopsAfter(graceMs), stopped]),
    pressure: () => ({ ...control.pressure(), cancelled: cancelled.aborted }),
    idle: (_, wait) => wait(),
    get pauseAsked() {
      return control.pauseAsked;
    },
  };
}

/** The run's own state has a wait only while no attempt is at work. */
async function stopClockWhileAllWait({ record, control }: Run, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const { wait } = record.state;
    const untilChanged = () => poll(50, () => record.state.wait !== wait, signal);
    await (wait ? control.idle(Date.parse(wait.until) - Date.now(), untilChanged) : untilChanged());
  }
}
