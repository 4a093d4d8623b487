import type { Evaluated } from '../../proof/conditions/kind.ts';
import { fingerprint } from '../../readers/fingerprint.ts';
import type { Checked } from '../check/checked.ts';
import { type BestTests, noBestTests, updateBestTests } from './tests.ts';

/** By condition: the best that it has ever been in this run. Getting back to an old best is not progress. */
export type BestResults = Map<string, BestResult>;

interface BestResult {
  held: boolean;
  hasBroken?: boolean;
  /** By tool, since in `eslint && tsc` the second one's 50 problems are no worse than the first one's 2. */
  scores: Map<string | undefined, number>;
  tests: BestTests;
  outputs: Set<string>;
}

/** `gain` says what is better than ever. `isNew`: it fails in a way that nothing earlier can be compared with. */
interface Change {
  gain?: string;
  isNew?: boolean;
}

export function updateBestResults(all: BestResults, evaluated: Evaluated, isEdited: Checked['isEdited']): Change {
  const { condition, quick = false, narrowed = false, tests } = evaluated;
  const keyFor = (isQuick: boolean) => JSON.stringify([condition.name, isQuick]);
  const seen = all.get(keyFor(quick));
  // An `unbroken` holds before any work. Mending what the work then broke is progress, the first time.
  const isFirstBreak = condition.kind === 'unbroken' && evaluated.status !== 'holds' && seen?.held && !seen.hasBroken;
  const known = isFirstBreak ? undefined : seen;
  const best: BestResult = known ?? {
    held: false,
    scores: new Map(),
    tests: noBestTests(),
    outputs: new Set<string>(),
  };
  all.set(keyFor(quick), best);
  if (best.held) return {};
  best.hasBroken ||= evaluated.status !== 'holds';

  const hadFailure = best.tests.everFailed;
  const isNewTest = tests?.failures.every(
    ({ name, file }) => !best.tests.passed.has(name) && isEdited(condition, file),
  );
  const ofScore = updateScore(best, evaluated);
  const ofTests = tests && updateBestTests(best.tests, tests, (file) => isEdited(condition, file), narrowed);
  const isNewOutput = noteOutput(best, evaluated);
  best.held = evaluated.status === 'holds';

  if (!known && !quick && all.has(keyFor(true))) return { gain: `${condition.name} gets past its quick check` };
  if (best.held) return { gain: `${condition.name} holds` };
  if (!known) return isFirstBreak ? { isNew: true } : {};
  // A new test that fails is the first half of a regression. An old one that has been broken is not.
  const hasNewFailure =
    !hadFailure && best.tests.everFailed && (narrowed ? isNewTest : tests?.passed === best.tests.mostPassed);
  if (condition.kind === 'regression' && hasNewFailure) return { gain: 'a new test fails' };
  return { gain: ofTests ?? ofScore.gain, isNew: ofScore.isNew || isNewOutput };
}

function updateScore({ scores, tests }: BestResult, { condition, score, tool }: Evaluated): Change {
  if (score === undefined || score <= (scores.get(tool) ?? -Infinity)) return {};
  // Another tool's first count may come from a later step of the command, or from an earlier one that has broken.
  const isAnotherStep = tool !== undefined && !scores.has(tool) && (scores.size > 0 || tests.size > 0);
  scores.set(tool, score);
  return isAnotherStep ? { isNew: true } : { gain: `${condition.name} is at its best so far` };
}

/** Where there has never been anything to count, the output itself is all that can be compared. */
function noteOutput({ scores, tests, outputs }: BestResult, evaluated: Evaluated): boolean {
  const { condition, execution, summary, doubt, status } = evaluated;
  const output = condition.kind === 'judge' && status === 'fails' ? summary : execution?.output;
  if (scores.size > 0 || tests.size > 0 || output === undefined || doubt || status === 'holds') return false;
  const { size } = outputs;
  return outputs.add(fingerprint(output)).size > size;
}
