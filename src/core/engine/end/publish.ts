import type { Decision } from '../decide.ts';
import type { Attempt } from '../run.ts';

/** What `decide` says, once the run's publisher has had its say. Until then no pass is final. */
export async function decideAndPublish<D extends Decision | null>(
  attempt: Attempt,
  decide: () => D | Promise<D>,
): Promise<D | Decision> {
  for (;;) {
    const decision = await decide();
    const instead = await attempt.run.publisher?.advance(attempt, decision);
    if (instead !== 'decide-again') return instead ?? decision;
  }
}
