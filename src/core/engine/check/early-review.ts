import { isUnmet } from '../../model/check.ts';
import { lastCheck } from '../../model/state.ts';
import type { Opinion } from '../../proof/checker/review.ts';
import type { Comparison } from '../../proof/comparison.ts';
import { isOpposed } from '../../proof/prove.ts';
import type { Attempt } from '../run.ts';
import { checkerFor } from './checker.ts';
import type { GoalProof } from './goal.ts';
import { reviewGoal } from './goal.ts';
import type { LiveCheck } from './live.ts';
import { NeedsWholeRun } from './live.ts';

export interface WeighedWork {
  comparison: Comparison;
  weighed: GoalProof;
}

/** The checker's reading of the work while a slow suite runs whole. */
export interface EarlyReview {
  /** Starts it, unless the proof of these partial results already gives cause to expect no pass. */
  start(presumed: LiveCheck): Promise<void>;
  /** Its opinion, if the real proof has led to the very question that it was asked. */
  opinionOn(work: WeighedWork): Promise<Opinion | undefined>;
  /** Cuts it short, if it is still reading. */
  end(): Promise<void>;
}

export function earlyReview(
  attempt: Attempt,
  { turn, item }: { turn: number; item?: string },
  weigh: (presumed: LiveCheck) => Promise<WeighedWork>,
): EarlyReview {
  const { run } = attempt;
  const unwanted = new AbortController();
  const checker = checkerFor(attempt, turn, item, unwanted.signal);
  let asked: { question: string; opinion: Promise<Opinion | undefined> } | undefined;
  const questionOf = ({ comparison, weighed: { subject, toReview, changes, evidence } }: WeighedWork) =>
    JSON.stringify([
      [comparison.base.tree, comparison.candidate.tree, subject, run.record.state.notes],
      [toReview.findings, changes?.findings, evidence?.names.toSorted()],
    ]);
  const end = async () => {
    unwanted.abort();
    await asked?.opinion;
  };

  return {
    async start(presumed) {
      const isPresumed = (name: string) => presumed.results.some(({ condition }) => condition.name === name);
      const failsElsewhere = lastCheck(run.record.state)?.conditions.some(
        (each) => isUnmet(each) && !isPresumed(each.name),
      );
      if (!checker || asked || failsElsewhere) return;
      const work = await weigh(presumed).catch((error) => {
        if (!(error instanceof NeedsWholeRun)) throw error;
      });
      if (!work || isOpposed(work.weighed.toReview)) return;
      run.record.notice('The checker starts to read while the whole suite runs.');
      const opinion = reviewGoal(run, work.comparison, work.weighed, checker).then(
        ({ findings, requirements }) => {
          const finding = findings[work.weighed.toReview.findings.length];
          return finding && finding.kind !== 'no-verdict' ? { finding, requirements } : undefined;
        },
        // The review that follows the whole run meets the same fault, at a point where the run can be ended in order.
        () => undefined,
      );
      asked = { question: questionOf(work), opinion };
    },
    async opinionOn(work) {
      if (asked?.question === questionOf(work)) return asked.opinion;
      await end();
      return undefined;
    },
    end,
  };
}
