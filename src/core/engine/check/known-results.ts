import type { Evaluated } from '../../proof/conditions/kind.ts';
import { packagesChangedSince } from '../../workspace/installed-packages.ts';
import type { Attempt } from '../run.ts';
import type { Selection } from './narrowed.ts';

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

function keyFor({ tree, condition, tests }: Question): string {
  return JSON.stringify([tree, condition, tests], (_, value) => (value instanceof RegExp ? `${value}` : value));
}
