import type { Evaluated } from '../../proof/conditions/kind.ts';
import { fingerprint } from '../../readers/fingerprint.ts';
import type { Checked } from '../check/check.ts';
import { noTestMarks, raiseTestMarks, type TestMarks } from './tests.ts';

/** By condition: the best that it has ever been in this run. Getting back to an old best is not progress. */
export type Best = Map<string, Marks>;

interface Marks {
  held: boolean;
  /** By tool, since in `eslint && tsc` the second one's 50 problems are no worse than the first one's 2. */
  scores: Map<string | undefined, number>;
  tests: TestMarks;
  outputs: Set<string>;
}

/** `gain` says what is better than ever. `isNew`: it fails in a way that nothing earlier can be compared with. */
interface Change {
  gain?: string;
  isNew?: boolean;
}

export function raiseMarks(best: Best, evaluated: Evaluated, isEdited: Checked['isEdited']): Change {
  const { condition, quick = false, tests } = evaluated;
  const keyFor = (isQuick: boolean) => JSON.stringify([condition.name, isQuick]);
  const known = best.get(keyFor(quick));
  const marks = known ?? { held: false, scores: new Map(), tests: noTestMarks(), outputs: new Set<string>() };
  best.set(keyFor(quick), marks);
  if (marks.held) return {};

  const hadFailure = marks.tests.everFailed;
  const ofScore = raiseScore(marks, evaluated);
  const ofTests = tests && raiseTestMarks(marks.tests, tests, (file) => isEdited(condition, file));
  const isNewOutput = noteOutput(marks, evaluated);
  marks.held = evaluated.status === 'holds';

  if (!known && !quick && best.has(keyFor(true))) return { gain: `${condition.name} gets past its quick check` };
  if (marks.held) return { gain: `${condition.name} holds` };
  if (!known) return {};
  // A new test that fails is the first half of a regression. An old one that has been broken is not.
  const hasNewFailure = !hadFailure && marks.tests.everFailed && tests?.passed === marks.tests.mostPassed;
  if (condition.kind === 'regression' && hasNewFailure) return { gain: 'a new test fails' };
  return { gain: ofTests ?? ofScore.gain, isNew: ofScore.isNew || isNewOutput };
}

function raiseScore({ scores, tests }: Marks, { condition, score, tool }: Evaluated): Change {
  if (score === undefined || score <= (scores.get(tool) ?? -Infinity)) return {};
  // Another tool's first count may come from a later step of the command, or from an earlier one that has broken.
  const isAnotherStep = tool !== undefined && !scores.has(tool) && (scores.size > 0 || tests.size > 0);
  scores.set(tool, score);
  return isAnotherStep ? { isNew: true } : { gain: `${condition.name} is at its best so far` };
}

/** Where there has never been anything to count, the output itself is all that can be compared. */
function noteOutput({ scores, tests, outputs }: Marks, evaluated: Evaluated): boolean {
  const { condition, execution, summary, doubt, status } = evaluated;
  const output = condition.kind === 'judge' && status === 'fails' ? summary : execution?.output;
  if (scores.size > 0 || tests.size > 0 || output === undefined || doubt || status === 'holds') return false;
  const { size } = outputs;
  return outputs.add(fingerprint(output)).size > size;
}
