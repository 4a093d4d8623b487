import { maskQuoted, withoutAssignments } from '../../project/commands/shell-steps.ts';
import type { Commands } from '../../project/ecosystems/folder.ts';

/** One of the project's own commands. */
export type Meaning = Exclude<keyof Commands, 'setup'>;

const NOUNS: [Meaning, string][] = [
  ['types', 'types?|type[ -]?check(?:s|ing|er)?|typescript'],
  ['lint', 'lint(?:er|ers|ing)?'],
  ['format', 'format(?:ting|ter)?'],
  ['build', 'build|compilation'],
  ['test', '(?:(?!no |not |some |none )[\\w/.-]+,? ){0,3}?(?:tests?|specs|suite)(?: (?:in|under|for) \\S+)?'],
];
const ARTICLES = '(?:(?:make|get|keep|ensure|sure|that|all|every|of|the|both) )*';
const MEANINGS = NOUNS.map(([meaning, noun]) => ({
  meaning,
  pattern: new RegExp(`^${ARTICLES}(?:${noun})(?: (?:step|checks?|job|stage|script|command))?(?: to)?$`, 'i'),
}));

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

/** Which of the project's commands a subject such as "the linter" or "all unit tests" stands for. */
export function meaningOf(subject: string): Meaning | undefined {
  return MEANINGS.find(({ pattern }) => pattern.test(subject))?.meaning;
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

function hasProse(text: string): boolean {
  return /`| \(\w| (?:the|an?|is|are|sure|that|which|not|never|no longer|doesn't|don't)(?: |$)/.test(maskQuoted(text));
}
