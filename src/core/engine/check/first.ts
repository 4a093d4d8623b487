import { formatDuration, plural } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { whyNotStarted } from '../../proof/conditions/command.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { freezeLoop } from '../frozen-loop.ts';
import { updateBestResults } from '../progress/best.ts';
import type { Attempt, Run } from '../run.ts';
import { recordCheck } from './check.ts';

/** The check before any maker. `detected`: the person named no condition, and the test command was found for them. */
export async function checkFirst(attempt: Attempt, detected: boolean): Promise<void> {
  const { run } = attempt;
  const revise = detected && run.loop.goal ? (results: Evaluated[]) => askForRegression(run, results) : undefined;
  const checked = await recordCheck(attempt, 0, () => run.plan.check(attempt, 0, revise));
  for (const evaluated of checked.evaluated) updateBestResults(attempt.best, evaluated, checked.isEdited);

  const own = new Set(run.loop.done);
  for (const { condition, execution } of checked.evaluated.filter((each) => own.has(each.condition))) {
    const why = execution && whyNotStarted(execution);
    if (why) throw new Refusal('no-command', run.record.mask(`The check "${condition.name}" cannot start: ${why}`));
  }

  const { turns, timeMs } = run.caps;
  const ms = run.record.state.firstCheck?.ms ?? 0;
  if (!checked.holds && ms * (turns + 1) > timeMs && !run.control.pressure().outOfTime) {
    const cannotFit = `${plural(turns, 'turn')} cannot fit in ${formatDuration(timeMs)}`;
    run.record.notice(
      `One check takes ${formatDuration(ms)}, so ${cannotFit}. Raise the time cap, or add a "quick" command.`,
    );
  }
}

/** A green suite cannot see the goal, so the maker must first make it see: a test that shows the fault, then the fix. */
function askForRegression(run: Run, results: Evaluated[]): Evaluated[] {
  const [tests, ...others] = results;
  if (tests?.status !== 'holds' || tests.condition.kind !== 'run') return results;
  const { name, command } = tests.condition;
  const condition = { kind: 'regression', name, command } as const;
  run.loop = { ...run.loop, done: [condition, ...run.loop.done.slice(1)] };
  freezeLoop(run.runFolder, run.loop);
  run.record.notice(
    `${name} already passes, so it cannot see the goal. Done now takes a new test that fails on the starting source.`,
  );
  return [{ ...tests, condition }, ...others];
}
