import { posix } from 'node:path';
import { innerLines, type Project } from './recipes.ts';
import { sourcedHelpers, testsInShell } from './script-inputs.ts';
import { type ShellStep, shellSteps } from './shell-steps.ts';
import { TEST_RUNNER } from './tools.ts';
import { fileMeantBy, inScriptFolder } from './windows-words.ts';

/** What a command comes down to, once package scripts and make targets are followed. */
export interface Reach {
  /** The programs that run in the end, each with its arguments. */
  programs: string[];
  /** The package scripts and make targets passed on the way. */
  tasks: string[];
  /** The folders that they run in. */
  folders: Set<string>;
  /** Programs of the project's own whose exit status is the verdict. */
  scripts: string[];
  /** Files that are handed to a tool by an option, such as `--config`. */
  configs: string[];
  /** Paths and globs handed to a test runner. */
  tests: string[];
  /** Some output may never reach us. */
  redirects: boolean;
  /** A test runner's output goes to a file or a variable, and may be shown only when it fails. */
  captures: boolean;
}

const INTERPRETER = /^(sh|bash|dash|zsh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const TAKES_TESTS = /^(mocha|tape|tap|ava|bats|prove|jasmine|rspec|pytest|node .*--test)\b/;
const TAKES_VALUE = /^(python\S* -[WX]|node --(conditions|env-file\S*|input-type|disable-warning))$/;
const CONFIG_FLAG =
  /^(-c|-p|-r|--config(-file)?|--project|--require|--import|--loader|--rcfile|--file|--setupFiles\w*)$/;
export const SOURCE_PATH = /(^|\/)((src|lib|app|cmd|pkg|dist|build)(\/|$)|packages$|(main|app|index|server|cli)\.\w+$)/;
const MODULE_ENDINGS = ['.js', '.cjs', '.mjs', '.ts', '/index.js', '/index.ts'];
const DEEPEST = 6;

/** Words in a file's name that mark it as part of a check rather than the thing being checked. */
export const CHECK_WORD =
  /(^|[^a-z])((self|run)?(tests?|checks?)|verify|specs?|assert(ion)?s?|expected|cases|harness|smoke|lint|ci)([^a-z]|$)/i;

/** `cwd` and all paths are relative to the root. `read` answers from the start of the work, not from the maker's files. */
export async function reachOf(
  command: string,
  cwd: string,
  read: Project['read'],
  list: Project['list'] = async () => [],
): Promise<Reach> {
  const reach: Reach = {
    programs: [],
    tasks: [],
    folders: new Set(),
    scripts: [],
    configs: [],
    tests: [],
    redirects: false,
    captures: false,
  };
  const followed = new Set<string>();

  const follow = async (line: string, from: string, depth: number, inScript: boolean): Promise<void> => {
    const key = `${from}\0${line}`;
    if (depth > DEEPEST || followed.has(key)) return;
    followed.add(key);
    reach.redirects ||= /[>|]|--(test-)?reporter|--output|--silent/.test(line.replace(/\|\||2>&1/g, ''));
    const tests = testsInShell(line).filter((path) => !SOURCE_PATH.test(path));
    reach.tests.push(...tests.map((path) => posix.join(from, path)));
    let here = from;
    for (const step of shellSteps(line)) {
      if (step.words[0] === 'cd' && !step.words[1]?.includes('$')) here = posix.join(here, step.words[1] ?? '.');
      const inner = await innerLines(step.words, here, { read, list });
      reach.tasks.push(...inner.tasks);
      reach.scripts.push(...inner.files);
      for (const next of inner.lines) await follow(next.line, next.cwd, depth + 1, inScript);
      if (inner.lines.length > 0) continue;

      reach.folders.add(here);
      const named = noteProgram(step, here, reach, inScript);
      if (!named) continue;
      const script = (await read(named)) === undefined ? fileMeantBy(named, await list()) : named;
      reach.scripts.push(script);
      const text = await read(script);
      if (text && /\.(cmd|bat|ps1)$/i.test(script))
        await follow(
          inScriptFolder(text, posix.relative(`/${here}`, `/${posix.dirname(script)}`)),
          here,
          depth + 1,
          true,
        );
      if (!text || !(/\.(ba|z)?sh$/.test(script) || /^#!.*sh\b/.test(text))) continue;
      reach.scripts.push(...(await sourcedHelpers(script, text, read)));
      await follow(text, here, depth + 1, true);
    }
  };
  await follow(command, cwd, 0, false);
  reach.configs = (await Promise.all(reach.configs.map((path) => resolveModule(path, read)))).flat();
  return reach;
}

export function namesTool({ programs }: Reach, tool: RegExp): boolean {
  return programs.some((program) => tool.test(program));
}

/** An option may name a module without its extension. If the project has none of that name, it is an installed one. */
async function resolveModule(path: string, read: Project['read']): Promise<string[]> {
  for (const file of ['', ...MODULE_ENDINGS].map((ending) => path + ending)) {
    if ((await read(file)) !== undefined) return [file];
  }
  return posix.extname(path) ? [path] : [];
}

/** Gives the path of the step's script, if that is part of the check. */
function noteProgram({ words, consumed }: ShellStep, cwd: string, reach: Reach, inScript: boolean): string | undefined {
  const [first = '', ...rest] = words.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  const name = posix.basename(first);
  const program = [name, ...rest].join(' ').replace(/^(python[\d.]* -m|pnpm|yarn|c8|nyc) /, '');
  const isRunner = TEST_RUNNER.test(program);
  // The lines of a script are mostly its own logic, and name no tools.
  if (!inScript || isRunner) reach.programs.push(program);
  reach.captures ||= consumed && isRunner;

  const isConfig = (at: number) => CONFIG_FLAG.test(rest[at - 1] ?? '') && /^[^\s$]*[./][^\s$]*$/.test(rest[at] ?? '');
  const operands = rest.filter((word, at) => !word.startsWith('-') && !isConfig(at));
  const takesConfig = isRunner || (!inScript && !/^(grep|mkdir|cp|rm|wc|cc|gcc|clang|[gc]\+\+)$/.test(name));
  if (takesConfig) reach.configs.push(...rest.filter((_, at) => isConfig(at)).map((path) => posix.join(cwd, path)));

  if (TAKES_TESTS.test(program)) {
    // pytest finds tests inside packages, so only the files named to it are sure to be tests.
    const named = operands.filter((word) => !program.startsWith('pytest') || /\.py(::|$)/.test(word));
    const paths = named.map((word) => posix.normalize(word.split('::')[0] ?? word).replace(/\/$/, ''));
    const tests = paths.filter((path) => !/^[.*/]*$|\$/.test(path) && !SOURCE_PATH.test(path));
    if (!program.includes('--doctest')) reach.tests.push(...tests.map((path) => posix.join(cwd, path)));
    return undefined;
  }
  const script = INTERPRETER.test(name) ? scriptAmong(words, operands) : first.includes('/') && first;
  if (!script || /[\s$]/.test(script) || rest[0] === '-m') return undefined;
  // A program whose output is examined, or that sits among the sources, is the thing under test.
  const looksTested = consumed || SOURCE_PATH.test(script);
  const isNamedCheck = CHECK_WORD.test(posix.basename(script));
  if (inScript ? looksTested || !isNamedCheck : looksTested && !isNamedCheck) return undefined;
  return posix.join(cwd, script);
}

/** The first operand that is no option's value. */
function scriptAmong(words: string[], operands: string[]): string | undefined {
  return words.find(
    (word, at) =>
      word !== 'run' &&
      operands.includes(word) &&
      !TAKES_VALUE.test(`${posix.basename(words[0] ?? '')} ${words[at - 1]}`),
  );
}
