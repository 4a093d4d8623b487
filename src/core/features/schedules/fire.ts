import { loadLoop } from '../../config/load.ts';
import type { Loop } from '../../config/schema.ts';
import { recover } from '../../engine/recovery/recover.ts';
import type { Wiring } from '../../engine/start/options.ts';
import { isUnmet } from '../../model/check.ts';
import type { Ending } from '../../model/events.ts';
import { formatMoney } from '../../model/format.ts';
import { outcomeTitle } from '../../model/outcome.ts';
import { Refusal } from '../../model/refusal.ts';
import type { RunState } from '../../model/state.ts';
import { fingerprint } from '../../readers/fingerprint.ts';
import { tryLock } from '../../store/lock.ts';
import { openSnapshots } from '../../workspace/snapshots.ts';
import { startRun } from '../start.ts';
import { costCapOf, dailyCostOf, isAsEnabled, nextFiring, withLeastByDefault } from './enable.ts';
import {
  type Consent,
  enabledSchedules,
  isDue,
  readFiringHistory,
  type Schedule,
  scheduleFolder,
  updateFiringHistory,
} from './enabled.ts';
import { spentToday } from './survey.ts';

interface Firing {
  loop: string;
  /** `refused`: it could not start, and needs a person. */
  result: 'ran' | 'same-failure' | 'daily-cost' | 'refused';
  summary: string;
  state?: RunState;
}

type Result = Omit<Firing, 'loop'>;

const SAME_FAILURE =
  'No maker was started: an earlier run already worked on this failure, and no file has changed since.';
const LEAST_USD = 0.01;
const FAILURES_REMEMBERED = 50;

/** After these the maker has not had its try, so the same failure is still worth one. */
const NOT_TRIED: Ending['reason'][] = ['agent-error', 'quota', 'interrupted', 'internal-error'];

/** Fires a schedule that is due. `null` if another process has done so, or is doing so now. */
export async function fire(due: Schedule, options: Wiring): Promise<Firing | null> {
  await recover(due.root);
  const held = tryLock(due.root, { workTree: scheduleFolder(due), runId: null });
  if (!('release' in held)) return null;
  using _lock = held;
  const schedule = enabledSchedules(due.folder).find(({ name }) => name === due.name);
  if (!schedule || !isDue(schedule)) return null;
  const moveOn = (last?: string) =>
    updateFiringHistory(schedule, {
      latest: { enabledAt: schedule.enabledAt, nextAt: nextFiring(schedule.cron), last },
    });

  // Before, so that a kill cannot repeat it, and after, so that times which passed meanwhile are not made up for.
  moveOn();
  const firing = await attempt(schedule, options).catch(asRefused);
  moveOn(firing.summary);
  return { loop: schedule.name, ...firing };
}

async function attempt(schedule: Schedule, options: Wiring): Promise<Result> {
  const loop = await loadLoop(schedule.folder, schedule.file);
  if (!isAsEnabled(schedule, loop)) {
    throw new Refusal('changed', 'The loop has changed since its schedule was enabled. Read it, and enable it again.');
  }
  const files = await filesKey(schedule);
  const { paidFor } = readFiringHistory(schedule);
  const known = paidFor.filter((paid) => paid.files === files).map(({ failure }) => failure);

  // The same files can fail in a new way, or pass, so they are still checked.
  if (known.length > 0) {
    const checked = await run(schedule, loop, { ...options, checkOnly: true });
    if (checked.state?.ending?.reason !== 'unproven') return checked;
    if (known.includes(failureKey(checked.state))) return { ...checked, result: 'same-failure', summary: SAME_FAILURE };
  }

  const result = await run(schedule, loop, options);
  if (result.state && wasTried(result.state)) {
    const paid = { files, failure: failureKey(result.state) };
    updateFiringHistory(schedule, { paidFor: [...paidFor, paid].slice(-FAILURES_REMEMBERED) });
  }
  return result;
}

async function run(schedule: Schedule, loop: Loop, options: Wiring & { checkOnly?: true }): Promise<Result> {
  const daily = dailyCostOf(loop);
  const left = Number((daily - spentToday(schedule.root, schedule)).toFixed(6));
  if (left < Math.min(LEAST_USD, daily)) {
    return { result: 'daily-cost', summary: `Skipped: today's ${formatMoney(daily)} is used up.` };
  }
  const capped = { ...loop, worktree: true, caps: { ...loop.caps, costUsd: Math.min(costCapOf(loop), left) } };
  const agreed = schedule.terms ? { loop: capped } : { loop: withLeastByDefault(capped), withoutEnvFiles: true };
  const state = await startRun({ ...options, ...agreed, folder: schedule.folder, trigger: 'schedule' });
  return { result: 'ran', summary: `Run ${state.info.runId}. ${state.ending && outcomeTitle(state.ending)}.`, state };
}

function asRefused(error: unknown): Result {
  if (error instanceof Refusal) return { result: 'refused', summary: error.message };
  throw error;
}

/** One name for the loop and the person's files, as both are now. The caller holds the schedule's lock. */
async function filesKey(schedule: Consent): Promise<string> {
  await using snapshots = await openSnapshots({ root: schedule.root, runId: null, indexOf: scheduleFolder(schedule) });
  return `${schedule.content} ${(await snapshots.take()).tree}`;
}

/** One name for what a run's first check found. */
function failureKey({ info, firstCheck }: RunState): string {
  const unmet = firstCheck?.conditions.filter(isUnmet) ?? [];
  const lines = unmet.flatMap(({ name, kind, summary, failures, excerpt = '' }) =>
    // A judge words the same finding anew each time.
    kind === 'judge' ? [name] : [name, summary, ...failures.map((failure) => failure.name), excerpt],
  );
  // Each run has a worktree of its own, whose path is named after it.
  return fingerprint(lines.join('\n').replaceAll(info.runId, ''));
}

/** Also true of a run that ended done: until its result is merged, the same files fail in the same way. */
function wasTried({ turns, ending }: RunState): boolean {
  return turns.length > 0 && ending !== null && !NOT_TRIED.includes(ending.reason);
}
