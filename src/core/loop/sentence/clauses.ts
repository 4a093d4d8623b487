import { commandCondition } from '../defaults.ts';
import type { Commands } from '../project/folder.ts';
import type { Stated } from '../schema/conditions.ts';
import { Mistake, type ValueParser } from '../values/mistake.ts';
import { parseUrl } from '../values/notations.ts';
import { parseBound, parsePercent, wholeNumber } from '../values/quantities.ts';
import { refusalAt } from './pieces.ts';

/** A clause that means one of the project's own commands without naming it. */
export interface Implied {
  means: Exclude<keyof Commands, 'setup'>;
  using: (command: string) => Stated;
}

export type Clause = Stated | Implied;

const PASSES =
  '(?:(?:all|still|must|should|now) )?(?:pass(?:es|ing)?|succeeds?|(?:(?:is|are|be|stays?|remains?|runs?|comes back) )?(?:all |still )?(?:clean|green|passing|successful)|(?:has|have|reports?|shows?|finds?|with) (?:no|zero|0) (?:errors|warnings|failures|problems|issues|findings))(?: cleanly| again| successfully| with (?:no|zero|0) (?:errors|warnings|failures))?';
const EXITS = '(?:exits?|returns?)(?: with)?(?: exit)?(?: code| status)? (\\d{1,3}|zero|cleanly|successfully)';
const AT_LEAST = '>=?|≥|at least|above|over|of at least|reaches|no less than';
const QUOTED = '(?:`[^`]+`|"[^"]+"|“[^”]+”)';
const PATH = `(${QUOTED}|\\S*[./]\\S*\\w)`;
const PROGRAMS =
  /^(?:\w+=\S* )*(?:\.{0,2}\/\S+|\S+\.sh|npm|npx|pnpm|yarn|bunx?|deno|node|jest|vitest|mocha|tsc|eslint|biome|prettier|pytest|python3?|uv|poetry|tox|ruff|mypy|pyright|cargo|go|golangci-lint|make|just|mvn|gradle|dotnet|bash|sh|rspec|bundle|rake|phpunit|composer|mix|swift|ctest)(?: |$)/;
const PROSE = /^(?:the|an?|it|this|that|all|every|each|my|our|no|running|calling|when|if)\b|^[A-Z][a-z]/;

const SUBJECTS: [Implied['means'], string][] = [
  ['types', 'types?|type[ -]?check(?:s|ing|er)?|typescript'],
  ['lint', 'lint(?:er|ers|ing)?(?: checks?)?'],
  ['format', 'format(?:ting|ter)?(?: check)?'],
  ['build', 'build|compilation'],
  [
    'test',
    '(?:(?!no |not |some |none )[\\w/.-]+,? ){0,3}?(?:tests?|specs|test suite|suite)(?: (?:in|under|for) \\S+)?',
  ],
];

/** What a clause says in a way that a command or a file can settle, or `undefined` if it does not. */
export function readClause(text: string, start: number): Clause | undefined {
  const match = (pattern: string) => new RegExp(`^(?:${pattern})$`, 'is').exec(text)?.slice(1);
  const value = <T>(parse: ValueParser<T>, typed: string | undefined): T => {
    const parsed = parse(typed);
    if (parsed instanceof Mistake) throw refusalAt(start, `the value in this clause ${parsed.message}`);
    return parsed;
  };

  const [once, times] = match('(.+) (\\d+) times(?: in a row)?') ?? [];
  const repeated = once && !/ times\b/.test(once) ? readClause(once, start) : undefined;
  if (repeated) {
    const repeat = value(wholeNumber(1, 1000), times);
    const again = (stated: Stated) => (stated.kind === 'run' ? { ...stated, repeat } : stated);
    return 'means' in repeated ? { ...repeated, using: (command) => again(repeated.using(command)) } : again(repeated);
  }

  const metrics =
    '(?:(?:the|test|code|total|overall) )*(?:(line|statement|branch|function)e?s? )?(?:test |code )?coverage';
  const [metric, percent] =
    match(
      `${metrics}(?: is| stays| must be)? ?(?:${AT_LEAST}|of|at|=)? ?(-?[\\d.]+ ?%?)(?: percent| or (?:more|higher))?`,
    ) ??
    match(`(?:(?:${AT_LEAST}) ?)?([\\d.]+ ?%) ${metrics}`)?.toReversed() ??
    [];
  if (percent) {
    const atLeast = value(parsePercent, percent);
    const named = (['statements', 'branches', 'functions'] as const).find((m) =>
      m.startsWith(metric?.toLowerCase() ?? '-'),
    );
    return {
      means: 'coverage',
      using: (command) => ({ kind: 'coverage', command, atLeast, metric: named ?? 'lines' }),
    };
  }

  const [url, status] =
    match(
      '(?:GET )?`?(https?://[^\\s`]+)`? (?:returns|answers|responds|gives)(?: with)?(?: an?| status| HTTP)* (\\d+)(?: OK)?',
    ) ?? [];
  if (url) return { kind: 'http', url: value(parseUrl, url), status: value(wholeNumber(100, 599), status), body: {} };

  const [list] =
    match(
      `(?:all|every)(?: the)? (?:item|task|stor(?:y|ie)|boxe?)s? (?:in|of) ${PATH} (?:is|are) (?:done|checked(?: off)?|ticked|completed?|accepted)`,
    ) ?? [];
  if (list) return { kind: 'checklist', path: unquote(list) };

  const [path, sought] = match(`(?:the file )?${PATH} (?:exists|contains (${QUOTED}))`) ?? [];
  if (path) return { kind: 'file', path: unquote(path), body: sought ? { contains: unquote(sought) } : {} };

  const [printer, side, bound] = match('`([^`]+)` prints (?:a number (?:that is|of) )?at (least|most) (\\S+)') ?? [];
  if (printer) {
    return {
      kind: 'number',
      command: printer,
      [side?.toLowerCase() === 'most' ? 'atMost' : 'atLeast']: value(parseBound, bound),
    };
  }

  const [exiting, exitCode] = match(`(.+?) ${EXITS}`) ?? [];
  const subject = exiting ?? match(`(.+?) ${PASSES}`)?.[0];
  if (Number(exitCode) > 0 && subject) {
    const command = asCommand(subject, / exits? /i.test(text));
    return command ? commandCondition(`(${command}); test $? -eq ${Number(exitCode)}`) : undefined;
  }
  // "make test passes" names a command, and "make the tests pass" does not.
  const command = subject && !/^make .* pass$/i.test(text) ? asCommand(subject, false) : undefined;
  if (command) return commandCondition(command);
  const means = subject ? meaningOf(subject) : idiom(text);
  if (means) return { means, using: commandCondition };
  const anyProgram = subject && / exits? /i.test(text) ? asCommand(subject, true) : undefined;
  return anyProgram ? commandCondition(anyProgram) : undefined;
}

/** Which of the project's commands a subject such as "the linter" or "all unit tests" stands for. */
export function meaningOf(subject: string): Implied['means'] | undefined {
  const lead = '(?:(?:make|get|keep|ensure|sure|that|all|every|of|the|both) )*';
  return SUBJECTS.find(([, names]) => new RegExp(`^${lead}(?:${names})(?: to)?$`, 'i').test(subject))?.[0];
}

/** The command in `text`, if it is quoted as one or starts like one. `surely`: it is said to exit, so it need not. */
export function asCommand(text: string, surely: boolean): string | undefined {
  const [, quoted] = /^(?:running |the command )?(`[^`]+`|"[^"]+"|“[^”]+”|'[^']+')$/i.exec(text) ?? [];
  if (quoted) return unquote(quoted).trim() || undefined;
  const isProse = /`| (?:the|an?|is|are|that|which|not|never|no longer|doesn't|don't)(?: |$)/.test(
    text.replace(/"[^"]*"|'[^']*'/g, ''),
  );
  return !isProse && (PROGRAMS.test(text) || (surely && !PROSE.test(text))) ? text : undefined;
}

function idiom(text: string): Implied['means'] | undefined {
  const [, what] = /^(?:there (?:are|is) )?(?:no|zero|0) (?:more )?(.+?)(?: remain| left)?$/i.exec(text) ?? [];
  if (/^(?:failing tests|tests? (?:fails?|failures))$/i.test(what ?? '')) return 'test';
  const [, tool] = /^(.+) (?:errors|warnings|problems|issues|findings)$/i.exec(what ?? '') ?? [];
  if (tool) return meaningOf(tool);
  const [, verb] =
    /^(?:it|everything|the (?:project|code|app)) (?:still )?(builds|compiles|type-?checks)(?: cleanly)?$/i.exec(text) ??
    [];
  return verb ? (/^type/i.test(verb) ? 'types' : 'build') : undefined;
}

function unquote(text: string): string {
  return /^[`"“']/.test(text) ? text.slice(1, -1) : text;
}
