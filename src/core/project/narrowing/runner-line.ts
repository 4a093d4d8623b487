import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quoteArgument } from '../../process/shell.ts';
import { maskQuoted, shellSteps, unquoteWord } from '../commands/shell-steps.ts';
import type { LocatedTest, Runner } from './runners.ts';
import { RUNNERS } from './runners.ts';

/** A simple command that starts a test runner. Its words are as they were typed. */
export interface RunnerLine {
  runner: Runner;
  /** Up to the runner's name, with the variables and wrappers before it. */
  head: string[];
  args: string[];
}

/** Programs that start the runner which is named after them. Any other might do anything with that word. */
const WRAPPER = /^(nyc|c8|node|python[\d.]*|py|coverage|dotenv|env-cmd|pnpm|yarn|sh|bash)$/;
/** Options whose value may look like the path of some tests. */
const TAKES_VALUE =
  /^(-[cdkmnoprtRW]|--(config\S*|require|import|loader|file|(test-)?reporters?|project|dir|root\w*|\S*(ignore|exclude|include|pattern)\S*|deselect|cov|setup\S*|environment|mode))$/i;

export function wordsOf(line: string): string[] {
  return [...maskQuoted(line).matchAll(/\S+/g)].map(({ 0: word, index }) => line.slice(index, index + word.length));
}

/** Where the program stands in a command, after its variables and launchers, and each program that it may wrap. */
export function programsIn(line: string): number[] {
  const words = wordsOf(line).map(unquoteWord);
  const first = words.indexOf(shellSteps(line)[0]?.words[0] ?? '');
  if (first < 0) return [];
  return WRAPPER.test(posix.basename(words[first] ?? '')) ? [...words.keys()].slice(first) : [first];
}

export function findRunner(line: string): RunnerLine | undefined {
  const words = wordsOf(line);
  for (const at of programsIn(line)) {
    const [program = '', ...rest] = words.slice(at).map(unquoteWord);
    for (const runner of RUNNERS) {
      const named = new RegExp(`${runner.starts.source}(?= |$)`).exec([posix.basename(program), ...rest].join(' '));
      const end = at + (named?.[0].split(' ').length ?? 0);
      if (named) return { runner, head: words.slice(0, end), args: words.slice(end) };
    }
  }
  return undefined;
}

/** Those of the tests that the line may run. `testFiles` are all that there are, as seen from where it starts. */
export function testsRunBy({ runner, args }: RunnerLine, tests: LocatedTest[], testFiles: string[]): LocatedTest[] {
  const own = tests.filter(({ file }) => !file || runner.files.test(file));
  const operands = args.filter((_, at) => isOperand(args, at, testFiles)).map(unquoteWord);
  if (operands.length === 0 || !runner.choose(own)?.paths) return own;
  return own.filter(({ file }) => !file || operands.some((operand) => coveredBy(operand)(file)));
}

/** The line with only these tests, or nothing if they cannot be chosen. */
export function withOnly({ runner, head, args }: RunnerLine, tests: LocatedTest[], testFiles: string[]) {
  const plain = args.map(unquoteWord);
  const choice = runner.choose(tests);
  const hasOwnChoice = plain.some((word) => runner.conflicts?.test(word.replace(/=.*/, '')));
  if (!choice || (!choice.paths && hasOwnChoice)) return undefined;
  const options = [...(choice.within && !hasOwnChoice ? [choice.within] : []), ...(choice.options ?? [])];

  const quoted = (words: string[] = []) => words.map((word) => quoteArgument(word));
  const kept = choice.paths ? args.filter((_, at) => !isOperand(args, at, testFiles)) : args;
  const separator = choice.passedOn && !plain.includes('--') ? ['--'] : [];
  // An option that takes a list would swallow paths that came straight after it.
  const [before, after] = choice.paths ? [[], options] : [options, []];
  return [head, quoted(before), kept, quoted(after), quoted(choice.paths), separator, quoted(choice.passedOn)]
    .flat()
    .join(' ');
}

function isOperand(args: string[], at: number, testFiles: string[]): boolean {
  const word = unquoteWord(args[at] ?? '');
  return !word.startsWith('-') && !TAKES_VALUE.test(args[at - 1] ?? '') && testFiles.some(coveredBy(word));
}

/** An operand is a file, a folder or a glob. Jest and Vitest also take any part of a path. */
function coveredBy(operand: string): (file: string) => boolean {
  const pattern = posix.normalize(operand || '?');
  const matches = picomatch(pattern, { dot: true });
  return (file) => /^\.\/?$/.test(pattern) || file.includes(pattern) || matches(file);
}
