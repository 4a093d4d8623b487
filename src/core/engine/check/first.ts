import { formatDuration, plural } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { whyNotStarted } from '../../proof/conditions/command.ts';
import { updateBestResults } from '../progress/best.ts';
import type { Attempt } from '../run.ts';
import { recordCheck } from './check.ts';
import { isLikelyNarrowed } from './narrowed.ts';

/** The check before any maker. */
export async function checkFirst(attempt: Attempt): Promise<void> {
  const { run } = attempt;
  const checked = await recordCheck(attempt, 0, () => run.plan.check(attempt, 0));
  for (const evaluated of checked.evaluated) updateBestResults(attempt.best, evaluated, checked.isEdited);

  const own = new Set(run.loop.done);
  for (const { condition, execution } of checked.evaluated.filter((each) => own.has(each.condition))) {
    const why = execution && whyNotStarted(execution);
    if (why) throw new Refusal('no-command', run.record.mask(`The check "${condition.name}" cannot start: ${why}`));
  }

  const { turns, timeMs } = run.caps;
  const ms = run.record.state.firstCheck?.ms ?? 0;
  let neededMs = ms * (turns + 1);
  for (const { condition, ms: ownMs } of run.plan.items.length === 0 ? checked.evaluated : [])
    if (await isLikelyNarrowed(attempt, condition)) neededMs -= ownMs * Math.max(0, turns - 1);
  if ((!checked.holds || run.record.state.info.owesTurn) && neededMs > timeMs && !run.control.pressure().outOfTime) {
    const cannotFit = `${plural(turns, 'turn')} cannot fit in ${formatDuration(timeMs)}`;
    run.record.notice(
      `One check takes ${formatDuration(ms)}, so ${cannotFit}. Raise the time cap, or add a "quick" command.`,
    );
  }
}
