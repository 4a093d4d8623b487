import { formatDuration, plural } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { whyNotStarted } from '../../proof/conditions/command.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { raiseMarks } from '../progress/marks.ts';
import type { Run } from '../run.ts';
import { checkWork } from './check.ts';

/** The check before any maker. `detected`: the person named no condition, and the test command was found for them. */
export async function checkFirst(run: Run, detected: boolean): Promise<void> {
  const revise = detected && run.guard.loop.goal ? (results: Evaluated[]) => askForRegression(run, results) : undefined;
  const checked = await checkWork(run, 0, revise);
  for (const evaluated of checked.evaluated) raiseMarks(run.best, evaluated, checked.isEdited);

  const own = new Set(run.guard.loop.done);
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
function askForRegression({ guard, record }: Run, results: Evaluated[]): Evaluated[] {
  const [tests, ...others] = results;
  if (tests?.status !== 'holds' || tests.condition.kind !== 'run') return results;
  const { name, command } = tests.condition;
  const condition = { kind: 'regression', name, command } as const;
  guard.loop = { ...guard.loop, done: [condition, ...guard.loop.done.slice(1)] };
  record.notice(
    `${name} already passes, so it cannot see the goal. Done now takes a new test that fails on the starting source.`,
  );
  return [{ ...tests, condition }, ...others];
}
