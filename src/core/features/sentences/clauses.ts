import { commandCondition } from '../../config/defaults.ts';
import type { UnnamedCondition } from '../../config/schema/conditions.ts';
import { Mistake, type ValueParser } from '../../config/values/mistake.ts';
import { parseUrl } from '../../config/values/notations.ts';
import { parseBound, parsePercent, wholeNumber } from '../../config/values/quantities.ts';
import { refusalAt } from './pieces.ts';
import { anyCommand, knownCommand, type Meaning, meaningOf, unquote } from './subjects.ts';

/** A clause that means one of the project's own commands without naming it. */
export interface Implied {
  means: Meaning;
  using: (command: string) => UnnamedCondition;
}

export type Clause = UnnamedCondition | Implied;

type Groups = Record<string, string | undefined>;
/** `start` is where the clause is in the sentence, for a refusal. */
type Reader = (groups: Groups, start: number) => Clause | undefined;
/** The cue is a word without which it cannot fit. Looking for that spares the compiling of a large pattern. */
type Form = [pattern: string, read: Reader, cue?: string];

const QUOTED = '(?:`[^`]+`|"[^"]+"|“[^”]+”)';
const PATH = `(?<path>${QUOTED}|[^\\s./]*[./]\\S*\\w)`;
const FAULTS = '(?:errors|warnings|failures|problems|issues|findings)';
const NONE = '(?:no|zero|0)';
const FAULTLESS = `(?:with ${NONE}|without(?: any)?) ${FAULTS}`;
const PROJECT = '(?:it|everything|the (?:project|code|app)) (?:still )?';
const CLEAN = '(?:(?:is|are|be|stays?|remains?|runs?) )?(?:all |still )?(?:clean|green|passing|successful)';
const VERB = `pass(?:es)?|succeeds?|${CLEAN}|(?:has|have|reports?|shows?|finds?) ${NONE} ${FAULTS}`;
const PASSES = `(?:(?:all|still|must|should|now) )?(?:${VERB})(?: cleanly| again| successfully| ${FAULTLESS})?`;
const EXIT_CODE = '(?: with)?(?: exit)?(?: code| status)?(?: is)? (?<code>\\d{1,3}|zero|cleanly|successfully)';
const AT_LEAST = '(?:>=?|≥|(?:of )?at least|above|over|reaches|no less than|of|at|=)';
const PERCENT = '(?<percent>-?[\\d.]+ ?%?)(?: percent| or (?:more|higher))?';
const METRIC = '(?:(?<metric>line|statement|branch|function)e?s? )?';
const COVERAGE = `(?:(?:the|test|code|total|overall) ){0,3}${METRIC}(?:test |code )?coverage`;
const ITEMS = '(?:all|every)(?: the)? (?:items?|tasks?|story|stories|box(?:es)?)';
const ANSWERS = '(?:returns|answers|responds|gives)(?: with)?(?: an?)?(?: status| HTTP)?';
const NOTHING_TO_COMMIT = 'test -z "$(git status --porcelain)"';

/** The first form that fits the whole clause, and whose reader makes something of it, wins. */
const FORMS = (
  [
    ['(?<once>.+) (?<times>\\d+) times(?: in a row)?', repeated, ' times'],
    [`${COVERAGE}(?: is| stays| must be)? ?${AT_LEAST}? ?${PERCENT}`, coverage, 'coverage'],
    [`${AT_LEAST}? ?${PERCENT} ${COVERAGE}`, coverage, 'coverage'],
    [`(?:GET )?\`?(?<url>https?://[^\\s\`]+)\`? ${ANSWERS} (?<status>\\d+)(?: OK)?`, http, 'http'],
    [`${ITEMS} (?:in|of) ${PATH} (?:is|are) (?:done|checked(?: off)?|ticked|completed?|accepted)`, checklist],
    [`(?:the file )?${PATH} (?:exists|contains (?<sought>${QUOTED}))`, file],
    ['`(?<command>[^`]+)` prints (?:a number (?:that is|of) )?at (?<side>least|most) (?<bound>\\S+)', number],
    // `git status` exits 0 whatever it finds.
    ['(?:`?git status`?|the (?:git )?work(?:ing)? tree) is clean', () => commandCondition(NOTHING_TO_COMMIT)],
    [`(?<subject>.+?) (?:(?<exits>exits?)|returns?)${EXIT_CODE}`, outcome],
    [`(?<subject>(?:make|get) .+?) (?:pass|green|clean)`, ({ subject = '' }) => implied(meaningOf(subject))],
    [`(?<subject>.+?) ${PASSES}`, outcome],
    [`(?:there (?:are|is) )?${NONE} (?:more )?(?:failing tests|tests? fails?)`, () => implied('test')],
    [`(?:there (?:are|is) )?${NONE} (?:more )?(?<subject>.+) ${FAULTS}(?: remain| left)?`, outcome],
    [`${PROJECT}(?:builds|compiles)(?: cleanly| ${FAULTLESS})?`, () => implied('build')],
    [`${PROJECT}type-?checks(?: cleanly| ${FAULTLESS})?|(?:the )?types check`, () => implied('types')],
    ['(?<subject>`[^`]+`|(?:npm|pnpm|yarn|bun) (?:test|run \\S+)|(?:cargo|go|make) test(?: \\S+)?|pytest)', outcome],
  ] satisfies Form[]
).map(([form, read, cue = '']: Form) => ({ pattern: new RegExp(`^(?:${form})$`, 'is'), read, cue }));

/** What a clause says in a way that a command or a file can settle, or `undefined` if it does not. */
export function readClause(text: string, start: number): Clause | undefined {
  for (const { pattern, read } of FORMS.filter(({ cue }) => text.toLowerCase().includes(cue))) {
    const match = pattern.exec(text);
    const clause = match && read(match.groups ?? {}, start);
    if (clause) return clause;
  }
  return undefined;
}

export function implied(means: Meaning | undefined): Implied | undefined {
  return means && { means, using: commandCondition };
}

function outcome({ subject = '', exits, code }: Groups): Clause | undefined {
  const known = knownCommand(subject);
  const means = known ? undefined : meaningOf(subject);
  const command = known ?? (exits && !means ? anyCommand(subject) : undefined);
  if (Number(code) > 0) return command ? commandCondition(`(${command}); test $? -eq ${Number(code)}`) : undefined;
  return command ? commandCondition(command) : implied(means);
}

function repeated({ once = '', times }: Groups, start: number): Clause | undefined {
  const clause = / times\b/i.test(once) ? undefined : readClause(once, start);
  if (!clause) return undefined;
  const repeat = value(wholeNumber(1, 1000), times, start);
  const again = (stated: UnnamedCondition) => (stated.kind === 'run' ? { ...stated, repeat } : stated);
  return 'means' in clause ? { ...clause, using: (command) => again(clause.using(command)) } : again(clause);
}

function coverage({ metric: word = 'line', percent }: Groups, start: number): Clause {
  const atLeast = value(parsePercent, percent, start);
  const others = ['statements', 'branches', 'functions'] as const;
  const metric = others.find((name) => name.startsWith(word.toLowerCase())) ?? 'lines';
  return { means: 'coverage', using: (command) => ({ kind: 'coverage', command, atLeast, metric }) };
}

function http({ url, status }: Groups, start: number): Clause {
  return {
    kind: 'http',
    url: value(parseUrl, url, start),
    status: value(wholeNumber(100, 599), status, start),
    body: {},
  };
}

function checklist({ path = '' }: Groups): Clause | undefined {
  const list = unquote(path).trim();
  return list ? { kind: 'checklist', path: list } : undefined;
}

function file({ path = '', sought }: Groups): Clause | undefined {
  const name = unquote(path).trim();
  // "`parseDate` exists" is about a function.
  return /[./]|^[A-Z]+$|file$/.test(name)
    ? { kind: 'file', path: name, body: sought ? { contains: unquote(sought) } : {} }
    : undefined;
}

function number({ command = '', side = '', bound }: Groups, start: number): Clause | undefined {
  const key = side.toLowerCase() === 'most' ? 'atMost' : 'atLeast';
  return command.trim()
    ? { kind: 'number', command: command.trim(), [key]: value(parseBound, bound, start) }
    : undefined;
}

function value<T>(parse: ValueParser<T>, typed: string | undefined, start: number): T {
  const parsed = parse(typed);
  if (parsed instanceof Mistake) throw refusalAt(start, `the value in this clause ${parsed.message}`);
  return parsed;
}
