import type { Condition } from '../../config/schema.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Observation } from '../../proof/observations.ts';
import { keyOf, readObservations } from '../../proof/observations.ts';
import { countCases } from '../../readers/report.ts';
import { listRuns } from '../../store/history.ts';
import { packagesChangedSince } from '../../workspace/installed-packages.ts';
import type { Attempt } from '../run.ts';
import type { Selection } from './narrowed.ts';
import { isWorthNarrowing } from './narrowed.ts';

/** Without `tests`, the whole command. */
type Question = Omit<Selection, 'tests'> & Partial<Selection>;

/** A result holds all that its command printed, so only the latest few are kept. */
const MOST_KEPT = 16;
const answers = new WeakMap<Attempt, Map<string, { result: Evaluated; at: number }>>();

/** An earlier answer of this attempt, which stays true while the tree and the installed packages are the same. */
export function recall(attempt: Attempt, question: Question): Evaluated | undefined {
  const known = answers.get(attempt)?.get(keyFor(question));
  if (!known || packagesChangedSince(attempt.site.root, attempt.files.latest.ignored, known.at)) return undefined;
  return { ...known.result, condition: question.condition };
}

export function remember(attempt: Attempt, question: Question, result: Evaluated): void {
  if (result.status === 'error' || result.execution?.timedOut) return;
  const kept = [...(answers.get(attempt) ?? [])].slice(1 - MOST_KEPT);
  answers.set(attempt, new Map(kept).set(keyFor(question), { result, at: Date.now() }));
}

/** What the run before this one saw of the whole command on these very files, as an observation against today's base. */
export function lastRunOn(attempt: Attempt, condition: Condition, tree: string): Observation | undefined {
  const { run, site, files, baseline } = attempt;
  const { root, runId } = run.record.state.info;
  const last = listRuns(root, { limit: 2 }).find((record) => record.runId !== runId);
  const seen = (last ? readObservations(last.runFolder) : []).findLast(
    (each) => each.key === keyOf(condition) && each.left === tree && !each.narrowed && !each.quick && !each.doubt,
  );
  // The base needs the name of every test, which not every observation has kept.
  const hasNames =
    tree !== baseline.tree || !seen?.tests?.namesPasses || countCases(seen.tests.cases).passed >= seen.tests.passed;
  if (!seen?.at || !hasNames || !isWorthNarrowing(attempt, condition, [seen])) return undefined;
  if (packagesChangedSince(site.root, files.latest.ignored, seen.at)) return undefined;
  return { ...seen, tree, base: baseline.tree, inherited: undefined };
}

function keyFor({ tree, condition, tests }: Question): string {
  return JSON.stringify([tree, condition, tests], (_, value) => (value instanceof RegExp ? `${value}` : value));
}
