import { bestAttempt } from '../../model/attempts.ts';
import type { Pair } from '../agents.ts';
import type { Decision } from '../decide.ts';
import { faultDecision } from '../end/end.ts';
import { loopUntilDecided } from '../loop.ts';
import type { Run } from '../run.ts';
import { type ChosenAttempt, endAttempt, type Policy, type SideAttempt } from './group.ts';

/** The racers take the agents in turn. Agents that are left over stand behind them, to take over. */
export function race(run: Run, pairs: Pair[], count: number): Policy {
  const agentsOf = (racer: number) => pairs.filter((_, index) => index % count === racer % pairs.length);
  return {
    agents: Array.from({ length: count }, (_, racer) => agentsOf(racer)),
    sharesBaseline: false,
    work: (racers) => runRace(run, racers),
  };
}

/** The first proven pass ends the others at once. If there is none, the run ends as the racer that got furthest did. */
async function runRace({ record, control }: Run, racers: SideAttempt[]): Promise<ChosenAttempt> {
  let winner: ChosenAttempt | undefined;
  const results = await Promise.all(
    racers.map(async (attempt): Promise<ChosenAttempt> => {
      const decision: Decision = await loopUntilDecided(attempt).catch((error) =>
        faultDecision(error, control.cancelled.aborted),
      );
      const hasLost = winner !== undefined;
      if (!hasLost && decision.outcome === 'done') {
        winner = { attempt, decision };
        for (const other of racers) if (other !== attempt) other.stop();
      }
      await endAttempt(attempt, hasLost ? { reason: 'lost' } : { reason: decision.reason, detail: decision.detail });
      return { attempt, decision };
    }),
  );
  return winner ?? (results[bestAttempt(record.state) - 1] as ChosenAttempt);
}
