import { code } from '../../config/values/mistake.ts';
import { maskQuoted, withoutAssignments } from '../../project/commands/shell-steps.ts';
import { detectCommands } from '../../project/detect.ts';
import type { Commands } from '../../project/ecosystems/folder.ts';
import { tasksOf } from '../../project/everyday-commands.ts';
import { refusalAt } from './pieces.ts';

const NOUNS: [keyof Commands, RegExp][] = [
  ['types', /^(types?|type[ -]?check(s|ing|er)?|typescript)$/],
  ['lint', /^lint(er|ers|ing)?$/],
  ['format', /^format(ting|ter)?$/],
  ['build', /^(build|compilation)$/],
  ['coverage', /^coverage$/],
];
const ARTICLES = /^(?:(?:all|every|of|the|both|my|our) )*/;
const SUITE =
  /^(?!.*\b(?:not?|some|none|an?|add|write) )((?:[\w/.-]+ ){0,3}?)(?:tests?|specs|(?:test )?suite)(?: (?:in|under|for) (\S+))?$/;
/** Suites that the project's usual test command cannot be counted on to run. */
const RUN_APART = /^(e2e|integration|acceptance|smoke|browser|ui|system|functional|contract|visual|performance|load)$/;
const SCRIPT = /^(?:([\w:-]+) (?:script|target|task)|(\w+:[\w:-]+|e2e|bench(?=marks?$|$))\w*)$/;

const PROGRAMS = [
  'npm npx pnpm yarn bun bunx deno node jest vitest mocha tsc eslint biome prettier',
  'pytest python python3 uv poetry tox ruff mypy pyright cargo go golangci-lint make just',
  'mvn gradle dotnet bash sh rspec bundle rake phpunit composer mix swift ctest',
].flatMap((line) => line.split(' '));

/** With no arguments these print their usage, wait, or write files. */
const WHOLE_PROJECT = new Map([
  ['ruff', 'ruff check .'],
  ['mypy', 'mypy .'],
  ['eslint', 'eslint .'],
  ['biome', 'biome check'],
  ['prettier', 'prettier --check .'],
  ['tsc', 'tsc --noEmit'],
  ['vitest', 'vitest run'],
  ['clippy', 'cargo clippy -- -D warnings'],
]);

/** Whether words such as "the linter" or "all e2e tests" are about one of a project's own commands. */
export function namesCommand(subject: string): boolean {
  const words = plainly(subject);
  return nounOf(words) !== undefined || SUITE.test(words) || SCRIPT.test(words);
}

/** The project's commands by what people call them. `named` are those that the sentence spells out. */
export function commandFinder(folder: string, named: string[]) {
  // "npm test exits 0 and lint is clean" says where the lint script would be, even if the folder does not.
  const [manager] = named.flatMap((command) => /^(?:npm|pnpm|yarn|bun)(?= )/.exec(command) ?? []);
  const script = (name: string) => manager && `${manager} run ${name}`;
  const guessed = { lint: script('lint'), types: script('typecheck'), build: script('build') };
  const commands: Commands = { test: named.find((each) => /test\b/.test(each)), ...guessed, ...detectCommands(folder) };
  const scripts = tasksOf(folder);
  const called = (...names: string[]) =>
    names.flatMap((name) => scripts.filter((each) => each.toLowerCase().endsWith(` ${name}`)))[0];
  const suite = (name: string) =>
    called(`test:${name}`, `test-${name}`, `test_${name}`, `${name}:test`, `${name}-test`, `${name}-tests`);

  const find = (words: string): string | undefined => {
    const noun = nounOf(words);
    if (noun) return commands[noun] ?? (noun === 'coverage' ? commands.test : undefined);
    const [isScript, stated, bare = ''] = SCRIPT.exec(words) ?? [];
    if (isScript) return called(stated ?? bare, words) ?? suite(stated ?? bare);
    const [, before = '', after = ''] = SUITE.exec(words) ?? [];
    const kinds = `${before}${after}`.split(/[ /]/).filter(Boolean);
    const apart = kinds.find((kind) => RUN_APART.test(kind));
    return apart ? (suite(apart) ?? called(apart)) : (kinds.map(suite).find(Boolean) ?? commands.test);
  };
  return {
    test: commands.test,
    example: [commands.test ?? 'npm test', commands.lint]
      .flatMap((each) => (each ? `${each} exits 0` : []))
      .join(' AND '),
    require(subject: string, start: number): string {
      const command = find(plainly(subject));
      if (command) return command;
      const name = nounOf(plainly(subject)) ?? code(plainly(subject));
      throw refusalAt(start, `no ${name} command was found in this folder. Name it: "\`COMMAND\` exits 0".`);
    },
  };
}

/** The command in `text`, if it is in quotes or starts with a path or a well-known program. */
export function knownCommand(text: string): string | undefined {
  const [, quoted] = /^(?:running |the command )?(`[^`]+`|"[^"]+"|“[^”]+”|'[^']+')$/i.exec(text) ?? [];
  if (quoted) return unquote(quoted).trim() || undefined;
  const [program = ''] = withoutAssignments(text).split(' ');
  const isKnown = PROGRAMS.includes(program) || /^\.{0,2}\/.|.\.sh$/.test(program);
  // "go tests" are not a command, though "go test" is.
  const isCommand = isKnown && !hasProse(text) && !/^\w+ (?:\w+ )?(?<!run |pytest )tests$/.test(text);
  return WHOLE_PROJECT.get(text.toLowerCase()) ?? (isCommand ? text : undefined);
}

/** For what is said to exit, and so is a command unless it reads as a description of one. */
export function anyCommand(text: string): string | undefined {
  const describes = /^(?:the|an?|it|this|that|all|every|each|my|our|no|running|calling|when|if) |^it$|^[A-Z][a-z]/;
  return knownCommand(text) ?? (hasProse(text) || describes.test(text) ? undefined : text);
}

export function unquote(text: string): string {
  return /^[`"“']/.test(text) ? text.slice(1, -1) : text;
}

function plainly(subject: string): string {
  return subject.toLowerCase().replace(ARTICLES, '').replace('end-to-end', 'e2e');
}

function nounOf(words: string): keyof Commands | undefined {
  const noun = words.replace(/ (step|checks?|job|stage|script|command)$/, '');
  return NOUNS.find(([, pattern]) => pattern.test(noun))?.[0];
}

function hasProse(text: string): boolean {
  return /`| \(\w| (?:the|an?|is|are|sure|that|which|not|never|no longer|doesn't|don't)(?: |$)/.test(maskQuoted(text));
}
