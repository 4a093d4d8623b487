import { posix } from 'node:path';
import { makeRecipes, packageScripts } from './recipes.ts';
import { type Step, shellSteps } from './shell-steps.ts';

/** What a command comes down to, once package scripts and make targets are followed. */
export interface Reach {
  /** The programs that run in the end, each with its arguments. */
  programs: string[];
  /** The package scripts and make targets passed on the way. */
  tasks: string[];
  /** Programs of the project's own whose exit status is the verdict, and the configuration handed to tools. */
  scripts: string[];
  /** Paths and globs handed to a test runner. */
  tests: string[];
  /** Some output may never reach us. */
  redirects: boolean;
}

export type ReadFile = (path: string) => Promise<string | undefined>;

const INTERPRETER = /^(sh|bash|dash|zsh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const TAKES_TESTS = /^(mocha|tape|tap|ava|bats|prove|jasmine|rspec|pytest|node .*--test)\b/;
const CONFIG_FLAG =
  /^(-c|-p|-r|--config(-file)?|--project|--require|--import|--loader|--rcfile|--file|--setupFiles\w*)$/;
const SOURCE_PATH = /(^|\/)((src|lib|app|cmd|pkg|dist|build|packages)(\/|$)|(main|app|index|server|cli)\.\w+$)/;
const DEEPEST = 6;

/** Words in a file's name that mark it as part of a check rather than the thing being checked. */
export const CHECK_WORD =
  /(^|[^a-z])(tests?|checks?|verify|specs?|assert(ion)?s?|expected|cases|harness|lint|ci)([^a-z]|$)/i;

/** `cwd` and all paths are relative to the root. `read` answers from the start of the work, not from the maker's files. */
export async function reachOf(command: string, cwd: string, read: ReadFile): Promise<Reach> {
  const reach: Reach = { programs: [], tasks: [], scripts: [], tests: [], redirects: false };
  const followed = new Set<string>();

  const follow = async (line: string, from: string, depth: number): Promise<void> => {
    const key = `${from}\0${line}`;
    if (depth > DEEPEST || followed.has(key)) return;
    followed.add(key);
    reach.redirects ||= /[>|]|--(test-)?reporter|--output|--silent/.test(line.replace(/\|\||2>&1/g, ''));
    let here = from;
    for (const step of shellSteps(line)) {
      if (step.words[0] === 'cd') here = posix.join(here, step.words[1] ?? '.');
      const inner = await innerLines(step, here, read, reach);
      for (const next of inner.lines) await follow(next, inner.cwd, depth + 1);
      if (inner.lines.length === 0) noteProgram(step, here, reach);
    }
  };
  await follow(command, cwd, 0);
  return reach;
}

async function innerLines({ words }: Step, here: string, read: ReadFile, reach: Reach) {
  const [program = '', ...args] = words;
  const flag = args.findIndex((arg) => /^(-C|--prefix|--dir|--cwd)$/.test(arg));
  const cwd = flag < 0 ? here : posix.join(here, args[flag + 1] ?? '.');
  const names = args.filter(
    (arg, at) => !/^-|=/.test(arg) && !/^(-[CfwF]|--prefix|--dir|--cwd|--filter)$/.test(args[at - 1] ?? ''),
  );

  if (/^(sh|bash|zsh)$/.test(program) && /^-\w*c$/.test(args[0] ?? '')) return { cwd: here, lines: args.slice(1, 2) };
  if (/^g?make$/.test(program)) {
    const file = posix.join(cwd, args.includes('-f') ? (args[args.indexOf('-f') + 1] ?? '') : 'Makefile');
    if (args.includes('-f')) reach.scripts.push(file);
    reach.tasks.push(...names);
    return {
      cwd,
      lines: makeRecipes((await read(file)) ?? (await read(file.replace(/Makefile$/, 'makefile'))) ?? '', names),
    };
  }
  const scripts = /^(npm|pnpm|yarn|bun)$/.test(program)
    ? names.filter((name) => !/^run(-script)?$/.test(name)).slice(0, 1)
    : /^(npm-run-all2?|run-[sp]|turbo|nx)$/.test(program)
      ? names.filter((name) => name !== 'run')
      : [];
  if (scripts.length === 0) return { cwd, lines: [] };
  reach.tasks.push(...scripts);
  const manifest = (await read(posix.join(cwd, 'package.json'))) ?? '';
  return { cwd, lines: scripts.flatMap((name) => packageScripts(manifest, name === 't' ? 'test' : name)) };
}

function noteProgram({ words, consumed }: Step, cwd: string, reach: Reach): void {
  const [first = '', ...rest] = words.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  const name = posix.basename(first);
  const program = [name, ...rest].join(' ').replace(/^(python[\d.]* -m|pnpm|yarn|c8|nyc) /, '');
  reach.programs.push(program);

  const isConfig = (at: number) => CONFIG_FLAG.test(rest[at - 1] ?? '') && /[./]/.test(rest[at] ?? '');
  const operands = rest.filter((word, at) => !word.startsWith('-') && !isConfig(at));
  if (name !== 'grep') reach.scripts.push(...rest.filter((_, at) => isConfig(at)).map((path) => posix.join(cwd, path)));

  if (TAKES_TESTS.test(program)) {
    // pytest finds tests inside packages, so only the files named to it are sure to be tests.
    const named = operands.filter((word) => !program.startsWith('pytest') || /\.py(::|$)/.test(word));
    const paths = named.map((word) => posix.normalize(word.split('::')[0] ?? word).replace(/\/$/, ''));
    reach.tests.push(
      ...paths.filter((path) => !/^[.*/]*$/.test(path) && !SOURCE_PATH.test(path)).map((path) => posix.join(cwd, path)),
    );
    return;
  }
  const script = INTERPRETER.test(name)
    ? operands.find((word) => word !== 'run')
    : first.includes('/')
      ? first
      : undefined;
  if (!script || /\s/.test(script)) return;
  // A program whose output is examined, or that sits among the sources, is the thing under test.
  const underTest = consumed || SOURCE_PATH.test(script);
  if (!underTest || CHECK_WORD.test(posix.basename(script))) reach.scripts.push(posix.join(cwd, script));
}
