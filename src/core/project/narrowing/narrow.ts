import { posix } from 'node:path';
import { chainOf } from '../commands/chain.ts';
import type { Project } from '../commands/recipes.ts';
import { innerLines } from '../commands/recipes.ts';
import { maskQuoted, shellSteps, simpleCommands, unquoteWord } from '../commands/shell-steps.ts';
import { STATIC_TOOL } from '../commands/tools.ts';
import { findRunner, programsIn, testsRunBy, withOnly, wordsOf } from './runner-line.ts';
import type { ChosenTest, LocatedTest } from './runners.ts';
import { SCRIPT } from './runners.ts';

/** A command and its folder. All paths here are relative to the root. */
export interface Step {
  command: string;
  cwd: string;
}

const MOST_STEPS = 1000;
/** cmd.exe takes no longer a command, and so many tests are not worth choosing. */
const LONGEST_COMMAND = 8000;
/** Turbo and Nx are left out: they first build what the tests need, by rules of their own. */
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|npm-run-all2?|run-s)$/;
const BUILDS = /\b(tsc|tsgo|build)\b/;
const LINT_SCRIPT = /^(npm|pnpm|yarn)( run)? (test:)?(lint|format)\b/;
const JUDGES_NO_TEST = /^(echo|rm|rimraf|(nyc|c8|coverage) (report|check-coverage|html|xml|combine))\b/;
const FILE_IN_NAME = /[^\s:|>]+\.(?:[cm]?[jt]sx?|py)(?=$|::| >)/;

/**
 * The steps that run only these tests of a command, with whatever it builds before them. Nothing if the command is more
 * than a chain of `&&`, or if one of the tests cannot be picked out. With `isExact`, also if a step that might judge the
 * same files would be left out.
 */
export async function narrow(
  whole: Step,
  chosen: readonly ChosenTest[],
  project: Project,
  { isTestFile, isExact }: { isTestFile(path: string): boolean; isExact?: boolean },
): Promise<Step[] | undefined> {
  const testFiles = (await project.list()).filter(isTestFile);
  const located = await locate(chosen, whole.cwd, testFiles, project);
  // A script's runner takes titles only if it is given no whole file, and exact runs have to be alike to be compared.
  const tests = located.map((test) => (isExact && SCRIPT.test(test.file ?? '') ? { file: test.file } : test));
  const steps: Step[] = [];
  const left = new Set(tests);
  let pending: Step[] = [];

  for (const step of await stepsOf(whole, project, new Set())) {
    const line = isSimple(step.command) ? findRunner(step.command) : undefined;
    if (!line) {
      if (!isLinter(step.command)) pending.push(step);
      continue;
    }
    const isInside = (path: string) => !posix.relative(step.cwd, path).startsWith('../');
    const fromHere = (path: string) => posix.relative(step.cwd, path);
    const inside = tests.filter(({ file }) => !file || isInside(file));
    const asSeenHere = new Map<LocatedTest, LocatedTest>(
      inside.map((test) => [{ ...test, file: test.file && fromHere(test.file) }, test]),
    );
    const files = testFiles.filter(isInside).map(fromHere);
    const own = testsRunBy(line, [...asSeenHere.keys()], files);
    if (own.length === 0) continue;
    const command = withOnly(line, own, files);
    if (!command || command.length > LONGEST_COMMAND) return undefined;
    for (const test of own) left.delete(asSeenHere.get(test) ?? test);
    steps.push(...pending, { ...step, command });
    pending = [];
  }
  if (isExact && (left.size > 0 || pending.some(({ command }) => !JUDGES_NO_TEST.test(programOf(command)))))
    return undefined;
  return steps.length > 0 ? joined(steps) : undefined;
}

/** Follows package scripts and make targets as far as they lead to a test runner. The rest stays as it was typed. */
async function stepsOf(step: Step, project: Project, followed: Set<string>): Promise<Step[]> {
  const key = JSON.stringify(step);
  // A script that runs its namesakes in all the packages is found among them again.
  if (followed.has(key)) return [];
  followed.add(key);
  const links = simpleCommands(step.command);
  if (followed.size > MOST_STEPS || !isChain(step.command)) return [step];

  const steps: Step[] = [];
  let { cwd } = step;
  for (const command of links) {
    const folder = /^cd ([\w./-]+)$/.exec(command)?.[1];
    cwd = posix.join(cwd, folder ?? '.');
    if (folder) continue;
    const inner: Step[] = [];
    for (const next of findRunner(command) ? [] : await behind({ command, cwd }, project))
      inner.push(...(await stepsOf(next, project, followed)));
    steps.push(...(inner.some((each) => findRunner(each.command)) ? inner : [{ command, cwd }]));
  }
  return steps;
}

/** What a package manager or make would run. Variables and wrappers before it go before each of those commands. */
async function behind({ command, cwd }: Step, project: Project): Promise<Step[]> {
  if (/^make [\w-]+$/.test(command)) {
    const chain = await chainOf(command, cwd, project);
    return chain.includes(command) ? [] : chain.map((link) => ({ command: link, cwd }));
  }
  const words = wordsOf(command);
  const at = programsIn(command).find((index) => RUNS_SCRIPTS.test(words[index] ?? ''));
  if (at === undefined) return [];
  const end = words.includes('--', at) ? words.indexOf('--', at) : words.length;
  const { lines, tasks } = await innerLines(words.slice(at, end).map(unquoteWord), cwd, project);
  const isPlain = lines.every(({ line }) => isChain(line));
  if (!isPlain || tasks.length === 0) return [];

  return lines.map(({ line, cwd: folder }) => {
    const links = simpleCommands(line).map((link) => {
      const isTests = findRunner(link) !== undefined || RUNS_SCRIPTS.test(wordsOf(link)[0] ?? '');
      const [, variables = '', rest] = /^((?:\w+=\S* +)*)(.*)$/s.exec(link) ?? [];
      if (link.startsWith('cd ') || !rest) return link;
      return [variables + words.slice(0, at).join(' '), rest, ...(isTests ? words.slice(end + 1) : [])]
        .join(' ')
        .trim();
    });
    return { command: links.join(' && '), cwd: folder };
  });
}

/** Finds each test's file. A runner in a package of a workspace prints its paths from there. */
async function locate(chosen: readonly ChosenTest[], cwd: string, testFiles: string[], { read }: Project) {
  const located: LocatedTest[] = [];
  const known = new Set(testFiles);
  const pathsOf = (file: string | undefined) => {
    if (!file) return [];
    return known.has(posix.join(cwd, file))
      ? [posix.join(cwd, file)]
      : testFiles.filter((each) => each.endsWith(`/${file}`));
  };
  for (const { name, file } of chosen) {
    const paths = [FILE_IN_NAME.exec(name ?? '')?.[0], file].map(pathsOf).find((each) => each.length > 0);
    const bare = name && withoutLabel(name);
    if (!paths) located.push({ name: bare });
    for (const path of paths ?? []) located.push({ name: bare, file: path, text: name ? undefined : await read(path) });
  }
  return located;
}

/** pnpm puts the package and the script before each line of its output, and so before each name. */
export function withoutLabel(name: string): string {
  return name.replace(/^[\w@.-]+\/[\w./-]+: /, '');
}

/** Steps in one folder become one command, so that a variable which one of them exports reaches the next. */
function joined(steps: Step[]): Step[] {
  const merged: Step[] = [];
  for (const step of steps) {
    const last = merged.at(-1);
    if (last?.cwd === step.cwd) last.command += ` && ${step.command}`;
    else merged.push({ ...step });
  }
  return merged;
}

function isChain(line: string): boolean {
  return isSimple(maskQuoted(line).replaceAll('&&', ''));
}

function isSimple(command: string): boolean {
  return !/[\n;|&<>()`#]/.test(maskQuoted(command.trim()).replace(/ 2>&1\b/g, ''));
}

function isLinter(command: string): boolean {
  const program = programOf(command);
  return isSimple(command) && (STATIC_TOOL.test(program) || LINT_SCRIPT.test(program)) && !BUILDS.test(program);
}

function programOf(command: string): string {
  return shellSteps(command)[0]?.words.join(' ') ?? '';
}
