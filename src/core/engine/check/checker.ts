import { CUTS } from '../../model/report.ts';
import type { Ask, Checker } from '../../proof/checker/review.ts';
import { invoke } from '../invoke.ts';
import type { Attempt } from '../run.ts';

/** The run's checker for one turn's review, if it has one. With `until`, the review is one that may not be needed. */
export function checkerFor(attempt: Attempt, turn: number, item?: string, until?: AbortSignal): Checker | null {
  const { record } = attempt.run;
  const { checker } = attempt.agents;
  // Nothing that it said before the maker's turn could end the run.
  if (!checker || (turn === 0 && record.state.info.owesTurn)) return null;

  /** A checker that ends without a verdict, for no reason that would stop it again, is asked once more. */
  const ask: Ask = async (prompt) => {
    for (let tries = 1; ; tries++) {
      const { verdict, cut, fault } = await invoke(attempt, {
        role: 'checker',
        configured: checker,
        turn,
        prompt,
        until,
      });
      if (verdict) return verdict;
      if (tries === 1 && !until && !cut && (!fault || fault.kind === 'crash')) continue;
      const problem = fault?.message ?? (cut ? `it was cut short ${CUTS[cut]}.` : 'twice it ended without one.');
      return { problem, cut, fault };
    }
  };
  return {
    goal: [record.state.info.goal, item && `This change is for one item of it:\n${item}`].filter(Boolean).join('\n'),
    givesEvidence: checker.agent.name !== 'command',
    ask,
    onStart() {
      if (!until) record.append({ type: 'review.started', turn });
    },
  };
}
