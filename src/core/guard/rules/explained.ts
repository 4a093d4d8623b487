import type { Evaluated } from '../../conditions/kind.ts';
import type { Finding } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import { keyOf, scopeFor } from '../guard.ts';
import { unseenEdits } from '../ignored/edits.ts';
import { evaluateOrigin, type Trial } from '../trial.ts';

/** A command that failed and now passes must owe that to the project's own files. `checked` is those that it ran on. */
export async function unexplained(trial: Trial, checked: string, evaluated: Evaluated): Promise<Finding[]> {
  const { guard } = trial;
  const { condition } = evaluated;
  const failedOn = guard.failedOn[keyOf(condition)] ?? [];
  if (!('command' in condition) || condition.kind === 'number') return [];
  if (failedOn.includes(checked)) {
    return finding(
      `${condition.name} failed and now passes on the very same files. That is a flaky test, or a change outside the project's own files, such as in an installed dependency.`,
    );
  }
  if (!failedOn.includes(guard.origin)) return [];

  const edited = await unseenEdits(trial, await scopeFor(guard, evaluated));
  if (edited.length === 0) return [];
  const [onOrigin] = await evaluateOrigin(trial, [condition]);
  const failedBefore = new Set(guard.seen?.[keyOf(condition)]?.failedFirst);
  const cured = onOrigin?.tests?.cases.find(({ name, status }) => status === 'passed' && failedBefore.has(name));
  if (onOrigin?.status !== 'holds' && !cured) return [];
  return finding(
    `${cured?.name ?? condition.name} failed on the starting source and now passes on it, after a change to ${listSome(edited)}, which no commit would hold.`,
  );
}

function finding(message: string): Finding[] {
  return [{ kind: 'unexplained', blocks: true, message }];
}
