import { commandCondition } from '../../config/defaults.ts';
import type { ConditionOf } from '../../config/schema.ts';
import { pathInRoot } from '../../process/paths.ts';
import { chainOf } from '../../project/commands/chain.ts';
import { shellSteps } from '../../project/commands/shell-steps.ts';
import { STATIC_TOOL } from '../../project/commands/tools.ts';
import { readProblems } from '../../readers/problems.ts';
import type { Write } from '../../workspace/write.ts';
import { type Base, projectAt } from '../base.ts';
import { type Comparison, observeWith } from '../comparison.ts';
import { asksOfBody } from '../conditions/body.ts';
import { judgeCommand } from '../conditions/command.ts';
import { type Evaluated, folderOf } from '../conditions/kind.ts';
import { divideWork } from './originals.ts';
import { isGuarded, ROLES, type Scope } from './scope.ts';

const TESTS_TYPES = /\b(expect|assert)Type/;

/** Originals to put back, and those among them whose own problems do not count. */
interface PutBack {
  writes: Write[];
  excused: Write[];
}

/**
 * Originals get linted too. If the maker has mended a type error in a test, or formatted a configuration file, then
 * putting that file back brings the problem back, which says nothing against the work. So the steps of such a check are
 * run one by one, and a linter that objects to nothing else is left out of the verdict.
 */
export async function excuseOwnProblems(comparison: Comparison, scope: Scope, originals: Write[], second: Evaluated) {
  const { base } = comparison;
  const { condition, execution } = second;
  const putBack = toPutBack(scope, originals);
  const isRun = condition.kind === 'unbroken' || (condition.kind === 'run' && !asksOfBody(condition.body));
  const isPlain = isRun && !condition.results;
  if (!isPlain || !execution || !(await blamesOnly(base, second, putBack.excused))) return second;

  const cwd = pathInRoot(base.site.root, folderOf(condition, base.site)) ?? '';
  const chain = await chainOf(condition.command, cwd, projectAt(base, base.tree));
  // Tests that run from compiled files must not find the maker's there.
  const commands = chain.map((link) => (/^(npx )?tsc\b/.test(link) ? `${link} --noEmitOnError false` : link));
  const steps = commands.map((command) => ({ ...condition, ...commandCondition(command), quick: undefined }));
  const results = await unexcused(comparison, steps, putBack);
  const output = results.map((step) => step.execution?.output).join('\n');

  if (scope.kind === 'tests') {
    // Then it is the maker's tests that have to be clean: by the original rules.
    const asLint: Scope = { ...scope, kind: 'static', roles: ROLES.static };
    const rules = (await divideWork(base, comparison.candidate, asLint)).originals;
    const linters = steps.filter(({ command }) => isLinter(command));
    if (rules.length > 0) results.push(...(await unexcused(comparison, linters, toPutBack(asLint, rules))));
  }
  const failed = results.find(({ status }) => status !== 'holds');
  return { ...(failed ?? judgeCommand({ ...execution, exitCode: 0, output })), condition, ms: second.ms };
}

/** To a linter only its settings are originals. Source that has got its types back is the very thing that it checks. */
function toPutBack(scope: Scope, writes: Write[]): PutBack {
  const isExcused = ({ path }: Write) =>
    scope.roleOf(path) !== 'named' && (scope.kind === 'tests' || isGuarded(scope, path));
  return { writes, excused: writes.filter(isExcused) };
}

async function unexcused(
  comparison: Comparison,
  steps: ConditionOf<'run'>[],
  { writes, excused }: PutBack,
): Promise<Evaluated[]> {
  const left: Evaluated[] = [];
  for (const [at, result] of (await observeWith(comparison, writes, steps)).entries()) {
    if (!isLinter(steps[at]?.command ?? '') || !(await blamesOnly(comparison.base, result, excused))) left.push(result);
  }
  return left;
}

function isLinter(command: string): boolean {
  const programs = shellSteps(command).map(({ words }) => words.join(' ').replace(/^python[\d.]* -m /, ''));
  return programs.length === 1 && programs.every((program) => STATIC_TOOL.test(program) && !/ build\b/.test(program));
}

/** Whether a linter got to its end, and all that it objects to is in files that these writes put back. */
async function blamesOnly({ site, snapshots }: Base, { condition, status, execution }: Evaluated, writes: Write[]) {
  const found = status === 'fails' && execution?.exitCode ? readProblems(execution.output) : null;
  if (!found || found.aborted || found.count === 0 || found.problems.length < found.count) return false;
  const blamed = found.problems.map(({ file }) => file && pathInRoot(site.root, folderOf(condition, site), file));
  for (const path of new Set(blamed)) {
    const { expected, next } = writes.find((write) => write.path === path) ?? {};
    if (!expected || !next || TESTS_TYPES.test(`${await snapshots.read(next)}`)) return false;
  }
  return true;
}
