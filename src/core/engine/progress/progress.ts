import { isUnmet } from '../../model/check.ts';
import type { StallKind, TurnOutcome } from '../../model/events.ts';
import type { RunState } from '../../model/state.ts';
import type { Checked } from '../check/checked.ts';
import { type BestResults, updateBestResults } from './best.ts';

type Progress = Pick<TurnOutcome, 'progress' | 'summary' | 'stallKind' | 'stall'>;

const STALLS: Record<StallKind, string> = {
  'no-change': 'nothing changed',
  'back-and-forth': 'back to an earlier version',
  'same-failure': 'no better than before',
};

/** Compares a check with the best so far, which it updates. Effort is not progress. */
export function judgeProgress(best: BestResults, state: RunState, checked: Checked): Progress {
  const { evaluated, findings, isEdited, settled } = checked;
  const seen = evaluated.map((each) => updateBestResults(best, each, isEdited));
  if (settled) return { progress: settled.status === 'parked' ? 'none' : 'better', summary: settled.summary, stall: 0 };

  const gains = [...new Set(seen.flatMap(({ gain }) => gain ?? []))];
  if (gains.length > 0) return { progress: 'better', summary: gains.slice(0, 3).join('; '), stall: 0 };

  if (checked.holds) return { progress: 'better', summary: 'the pass was accepted', stall: 0 };

  const stallKind = kindOfStall(state);
  if (stallKind === 'same-failure' && seen.some(({ isNew }) => isNew)) {
    return { progress: 'new', summary: 'a failure not seen before', stall: state.stall };
  }
  if (stallKind === 'same-failure' && awaitsOnlySignal(checked)) {
    return { progress: 'new', summary: 'edits that no condition can measure', stall: state.stall };
  }
  const isRefused = stallKind === 'same-failure' && findings.some(({ blocks }) => blocks);
  const summary = isRefused ? 'the pass was not accepted' : STALLS[stallKind];
  return { progress: 'none', summary, stallKind, stall: state.stall + 1 };
}

/** A feature built on a green suite shows nothing until the maker says that it is complete. */
function awaitsOnlySignal({ evaluated }: Checked): boolean {
  const unmet = evaluated.filter(isUnmet);
  return unmet.length > 0 && unmet.every(({ condition }) => condition.kind === 'signal');
}

function kindOfStall({ turns }: RunState): StallKind {
  const maker = turns.at(-1)?.maker;
  if (!maker || maker.changes.count === 0) return 'no-change';
  const isOld = turns
    .slice(0, -1)
    .some((turn) => turn.before === maker.snapshot || turn.maker?.snapshot === maker.snapshot);
  return isOld ? 'back-and-forth' : 'same-failure';
}
