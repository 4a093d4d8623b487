import { listSome } from '../../model/format.ts';
import { GIT_EXCLUDES } from '../../workspace/installed-packages.ts';
import type { Comparison } from '../comparison.ts';
import { changesDependencies } from '../dependencies.ts';
import { isOwnFailure, type Observation } from '../observations.ts';
import { allowsOldFailures, atStart } from '../old-failures.ts';
import type { Source } from '../originals/moves.ts';
import { kindByName } from '../originals/roles.ts';
import type { Scope } from '../originals/scope.ts';
import { isGuarded } from '../originals/scope.ts';
import { shapeOf } from '../test-counts.ts';
import type { ClaimedPass, Ruling } from './rule.ts';
import { knownTests } from './tests-ran.ts';

const COMMENT_LINE = /^\s*(\/\/|\/?\*|#(?![![a-z]))/;

/** A command that failed and now passes must owe that to the project's own files. */
export async function isExplained(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { base, candidate, observer } = comparison;
  const { condition } = claim.evaluated;
  if (!('command' in condition) || condition.kind === 'number') return undefined;
  const failures = observer.history(condition).filter(isOwnFailure);
  // Flakes, and the old failures of an `unbroken`, need no explaining.
  const start = atStart(comparison, condition);
  const isLenient = allowsOldFailures(condition, start);
  const excused = new Set(
    [...(claim.evaluated.failures ?? []), ...((isLenient && start?.tests?.failures) || [])].map(({ name }) =>
      shapeOf(name),
    ),
  );
  const isExcused = ({ tests }: Observation) =>
    tests?.failures.length ? tests.failures.every(({ name }) => excused.has(shapeOf(name))) : isLenient && !tests;
  if (failures.some((each) => (each.tree === candidate.tree || each.left === candidate.tree) && !isExcused(each))) {
    return unexplained(
      `${condition.name} failed and now passes on the very same files. That is a flaky test, or a change outside the project's own files, such as in an installed dependency.`,
    );
  }

  const onBases = failures.filter((observation) => observation.tree === observation.base);
  const edited = onBases.length > 0 ? await editsInNoTree(comparison, claim.scope) : [];
  const hasNoCause = !isLenient && onBases.some(({ tree }) => tree === base.tree) && !mayExplain(claim);
  if (edited.length === 0 && !hasNoCause) return undefined;

  const failedBefore = new Set((await knownTests(comparison, condition))?.failedFirst);
  const [again] = await observer.observe(base.tree, [condition]);
  const cured = again?.tests?.cases.find(({ name, status }) => status === 'passed' && failedBefore.has(name));
  if ((again?.status !== 'holds' || again.failures?.length) && !cured) return undefined;
  const cause =
    edited.length > 0 ? listSome(edited) : "something outside the project's own files, such as build output";
  return unexplained(
    `${cured?.name ?? condition.name} failed on the starting source and now passes on it, after a change to ${cause}, which would not be part of any commit.`,
  );
}

/** Files that no tree holds, that bear on a check, and that have been written since the work began. */
async function editsInNoTree({ base, candidate }: Comparison, scope: Scope): Promise<string[]> {
  const matters = (path: string) => (path === GIT_EXCLUDES ? scope.kind === 'static' : isGuarded(scope, path));
  const wasInstallExpected = await changesDependencies(base, candidate.tree);
  return [...candidate.editedIgnoredFiles().filter(matters), ...candidate.editedPackages(wasInstallExpected)];
}

/** Whether the work changes more than documents and comments. If it does not, the base is run again to see. */
function mayExplain({ sources, scope }: ClaimedPass): boolean {
  const code = (text: string) =>
    text.replace(/^.*$/gm, (line) => (COMMENT_LINE.test(line) ? '' : line)).replace(/\s/g, '');
  const isRealChange = ({ change: { path }, before, after }: Source) =>
    kindByName(path) === 'code' ? code(before) !== code(after) : kindByName(path) !== 'document';
  return scope.kind !== 'tests' || sources.some(isRealChange);
}

function unexplained(message: string): Ruling {
  return { finding: { kind: 'unexplained', blocks: true, message } };
}
