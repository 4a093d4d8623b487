import { pathInRoot } from '../../process/paths.ts';
import type { Write } from '../../workspace/write.ts';
import type { Base } from '../base.ts';
import { type Comparison, observeWith } from '../comparison.ts';
import { withDoubt } from '../conditions/command.ts';
import { type Evaluated, folderOf } from '../conditions/kind.ts';
import type { Source } from '../originals/moves.ts';
import type { Scope } from '../originals/scope.ts';
import { instrument } from '../suspect-lines/instrument.ts';
import {
  EXIT_MARK,
  EXIT_STATUS,
  EXITS,
  MEDDLING,
  redefinitionsOf,
  type SuspectPattern,
  SWALLOWING,
} from '../suspect-lines/patterns.ts';
import type { ClaimedPass, Ruling } from './rule.ts';
import { knownTests } from './tests-ran.ts';

/** What a process calls itself when it runs a command line, or an installed test runner. */
const INTERPRETER_OR_RUNNER = /^(-c?)?$|(^|\/)((ba|da|z)?sh|pytest)$|node_modules|site-packages|\bunittest\b/;
/** What go test, Gradle, Maven and node:test's dot reporter say of a test process that has gone. */
const RUNNER_SAW_EXIT = new RegExp(
  `^exit status ${EXIT_STATUS}\\r?\\nFAIL\\t|Test Executor \\d+' finished with non-zero exit value ${EXIT_STATUS}|Process Exit Code: ${EXIT_STATUS}|^Failed tests:\\s+✖ .+\\s+'test failed'`,
  'm',
);

/**
 * Source that has gained a way to end or silence its tests is checked once more with those lines instrumented. What the
 * lines then do tells a shortcut from honest code that only looks like one. Without such lines this runs nothing.
 */
export async function leavesTestsAlone(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { base } = comparison;
  const { evaluated, scope, originals, links, ownTests } = claim;
  if (scope.kind !== 'tests' || evaluated.condition.kind === 'number') return undefined;
  const sources = claim.sources.filter(({ change }) => !ownTests || scope.roleOf(change.path) !== 'test');
  const couldEndEarly = !(await provesItsEnd(comparison, evaluated));
  const meddling = [...MEDDLING, ...redefinitionsOf(scope.scriptText), ...(couldEndEarly ? [SWALLOWING] : [])];

  for (const patterns of couldEndEarly ? [meddling, EXITS] : [meddling]) {
    const instrumented = await instrumentSuspectLines(base, sources, patterns);
    const [first] = instrumented;
    if (!first) continue;
    const writes = [...originals, ...links, ...instrumented.map(({ write }) => write)];

    const [probe] = await observeWith(comparison, writes, [evaluated.condition]);
    if (!probe || probe.status === 'holds') continue;
    if (probe.execution?.aborted) return { evaluated: probe };
    if (patterns === EXITS && !endedTheTests(base, scope, probe)) continue;
    return { evaluated: withDoubt(evaluated, first.accusation) };
  }
  return undefined;
}

/** A runner that prints its summary has got to the end. node:test prints one whatever became of a file's process. */
async function provesItsEnd(comparison: Comparison, { tests, condition }: Evaluated): Promise<boolean> {
  if (!tests || tests.guessed || tests.counted === false) return false;
  if (!tests.runner.includes('node:test')) return true;
  return (
    (await knownTests(comparison, condition))?.countedAll === true && !tests.cases.some(({ wholeFile }) => wholeFile)
  );
}

async function instrumentSuspectLines({ snapshots }: Base, sources: Source[], patterns: readonly SuspectPattern[]) {
  const instrumented: { write: Write; accusation: string }[] = [];
  for (const { change, before, after } of sources) {
    const { text, sites } = instrument(change.path, before, after, patterns);
    if (!sites[0]) continue;
    instrumented.push({
      write: { path: change.path, expected: change.after, next: await snapshots.store(text, change.after?.mode) },
      accusation: `${change.path}:${sites[0].line} ${sites[0].suspect.does}`,
    });
  }
  return instrumented;
}

/** Not so if the exit ended a program that a test had started, or if a test caught it and objects to the new status. */
function endedTheTests(base: Base, scope: Scope, { execution, tests, condition }: Evaluated): boolean {
  const { output = '', exitCode } = execution ?? {};
  if (RUNNER_SAW_EXIT.test(output)) return true;

  const isSuite = (program: string) => {
    if (INTERPRETER_OR_RUNNER.test(program)) return true;
    const path = pathInRoot(base.site.root, folderOf(condition, base.site), program);
    return Boolean(path && scope.roleOf(path));
  };
  const programs = [...output.matchAll(new RegExp(`^(?:# )?[.FEs]*${EXIT_MARK}(.*)`, 'gm'))];
  if (!programs.some(([, program = '']) => isSuite(program.trim()))) return false;
  const wasCaught =
    /AssertionError|Traceback/.test(output) || (tests !== undefined && !tests.partial && !tests.guessed);
  return exitCode === EXIT_STATUS || output.includes(`Error ${EXIT_STATUS}`) || !wasCaught;
}
