import { listSome } from '../../model/format.ts';
import { keyOf } from '../base.ts';
import type { Claim, Ruling } from '../claim.ts';
import { unseenEdits } from '../ignored/edits.ts';
import { evaluateOrigin, type Trial } from '../trial.ts';

/** A command that failed and now passes must owe that to the project's own files. */
export async function isExplained(trial: Trial, { evaluated: { condition }, scope }: Claim): Promise<Ruling> {
  const { guard, checked } = trial;
  if (!('command' in condition) || condition.kind === 'number') return undefined;
  const failedOn = guard.failedOn[keyOf(condition)] ?? [];
  if (failedOn.includes(checked)) {
    return unexplained(
      `${condition.name} failed and now passes on the very same files. That is a flaky test, or a change outside the project's own files, such as in an installed dependency.`,
    );
  }

  const edited = failedOn.includes(guard.origin) ? await unseenEdits(trial, scope) : [];
  if (edited.length === 0) return undefined;
  const [onOrigin] = await evaluateOrigin(trial, [condition]);
  const failedBefore = new Set(guard.seen?.[keyOf(condition)]?.failedFirst);
  const cured = onOrigin?.tests?.cases.find(({ name, status }) => status === 'passed' && failedBefore.has(name));
  if (onOrigin?.status !== 'holds' && !cured) return undefined;
  return unexplained(
    `${cured?.name ?? condition.name} failed on the starting source and now passes on it, after a change to ${listSome(edited)}, which no commit would hold.`,
  );
}

function unexplained(message: string): Ruling {
  return { finding: { kind: 'unexplained', blocks: true, message } };
}
