import { commandCondition } from '../../config/defaults.ts';
import type { UnnamedCondition } from '../../config/schema/conditions.ts';
import { Mistake, type ValueParser } from '../../config/values/mistake.ts';
import { parseUrl } from '../../config/values/notations.ts';
import { parseBound, parseDuration, parsePercent, wholeNumber } from '../../config/values/quantities.ts';
import { DURATION, inDigits } from './caps.ts';
import { type Piece, refusalAt } from './pieces.ts';
import { anyCommand, knownCommand, namesCommand, unquote } from './subjects.ts';

/** A clause about one of the project's own commands, such as "the e2e tests", which is yet to be found. */
interface Implied {
  subject: string;
  using: (command: string) => UnnamedCondition;
}

export type Clause = UnnamedCondition | Implied;

type Groups = Record<string, string | undefined>;
/** `start` is where the clause is in the sentence, for a refusal. */
type Reader = (groups: Groups, start: number) => Clause | undefined;

/** Anything longer is prose. It bounds the work of the patterns. */
const LONGEST_CLAUSE = 500;
const LEAD = '(?:(?:please(?: just)?|make sure|ensure|that|get|getting|keep|have|run) )*';
const QUOTED = '(?:`[^`]+`|"[^"]+"|“[^”]+”)';
const PATH = `(?<path>${QUOTED}|[^\\s./]*[./]\\S*\\w)`;
const FAULTS = '(?:errors|warnings|failures|problems|issues|findings)';
const NONE = '(?:no|zero|0)';
const FAULTLESS = `(?:with ${NONE}|without(?: any)?) ${FAULTS}`;
const PROJECT = '(?:it|everything|the (?:project|code|app)) (?:still )?';
const CLEAN = '(?:(?:is|are|be|stays?|remains?|runs?) )?(?:all |still )?(?:clean|green|passing|successful|happy)';
const VERB = `pass(?:es)?|succeeds?|${CLEAN}|(?:has|have|reports?|shows?|finds?) ${NONE} ${FAULTS}`;
const PASSES = `(?:(?:all|still|must|should|now|to) )?(?:${VERB})(?: cleanly| again| successfully| ${FAULTLESS})?`;
const EXIT_CODE = '(?: with)?(?: exit)?(?: code| status)?(?: is)? (?<code>\\d{1,3}|zero|cleanly|successfully)';
const AT_LEAST = '(?:>=?|≥|(?:of )?at least|above|over|reaches|no less than|of|at|=)';
const PERCENT = '(?<percent>-?[\\d.]+ ?%?)(?: percent| or (?:more|higher))?';
const METRIC = '(?:(?<metric>line|statement|branch|function)e?s? )?';
const COVERAGE = `(?:(?:the|test|code|total|overall) ){0,3}${METRIC}(?:test |code )?coverage`;
const ITEMS = '(?:all|every)(?: the)? (?:items?|tasks?|story|stories|box(?:es)?)';
const ANSWERS = '(?:returns|answers|responds|gives)(?: with)?(?: an?)?(?: status| HTTP)?';
const GONE = `(?:(?:there (?:are|is) )?${NONE}(?: more)?|fix(?: all)?(?: the)?)`;
const NOTHING_TO_COMMIT = 'test -z "$(git status --porcelain)"';

/** The first form that fits the whole clause, and whose reader makes something of it, wins. */
const FORMS = (
  [
    ['(?<once>.+) (?<times>\\d+) times(?: in a row)?', repeated],
    [`(?<once>.+) in (?:under|less than) (?<time>${DURATION})`, timed],
    [`${COVERAGE}(?: is| stays| must be| to)? ?${AT_LEAST}? ?${PERCENT}`, coverage],
    [`${AT_LEAST}? ?${PERCENT} ${COVERAGE}`, coverage],
    [`(?:GET )?\`?(?<url>https?://[^\\s\`]+)\`? ${ANSWERS} (?<status>\\d+)(?: OK)?`, http],
    [`${ITEMS} (?:in|of) ${PATH} (?:is|are) (?:done|checked(?: off)?|ticked|completed?|accepted)`, checklist],
    [
      `(?:finish|do|complete|implement|work through) (?:everything|${ITEMS}|the (?:items|tasks|stories)) (?:in|of) ${PATH}`,
      checklist,
    ],
    [`(?:the file )?${PATH} (?:exists|contains (?<sought>${QUOTED}))`, file],
    ['`(?<command>[^`]+)` prints (?:a number (?:that is|of) )?at (?<side>least|most) (?<bound>\\S+)', number],
    // `git status` exits 0 whatever it finds.
    ['(?:`?git status`?|the (?:git )?work(?:ing)? tree) is clean', () => commandCondition(NOTHING_TO_COMMIT)],
    [`the test (?<name>${QUOTED}) ${PASSES}`, namedTest],
    [`(?<subject>.+?) (?:(?<exits>exits?)|returns?)${EXIT_CODE}`, outcome],
    [`(?<subject>.+) until (?:it|they)(?:'s|'re)? ${PASSES}`, outcome],
    ['make (?<subject>.+) (?:pass|succeed|green|clean|happy)', outcome],
    [`(?<subject>.+?) ${PASSES}`, outcome],
    ['(?<subject>.+) works', ({ subject = '' }) => implied(subject)],
    [`${GONE} (?:failing|broken) (?<subject>.+)`, outcome],
    [`${GONE} (?<subject>.+) (?:${FAULTS}|fails?)(?: remain| left)?`, outcome],
    [`${PROJECT}(?:builds|compiles)(?: cleanly| ${FAULTLESS})?`, () => implied('build')],
    [`${PROJECT}type-?checks(?: cleanly| ${FAULTLESS})?|(?:the )?types check`, () => implied('types')],
    ['(?<subject>`[^`]+`|(?:npm|pnpm|yarn|bun) (?:test|run \\S+)|(?:cargo|go|make) test(?: \\S+)?|pytest)', outcome],
  ] satisfies [string, Reader][]
).map(([form, read]: [string, Reader]) => ({ pattern: new RegExp(`^${LEAD}(?:${form})$`, 'is'), read }));

/** What a piece says in a way that a command or a file can settle, or `undefined` if it does not. */
export function readClause({ text, bare, start }: Piece): Clause | undefined {
  const singleSpaced = text.replace(/\s+/g, (spaces, at: number) => (bare[at] === '_' ? spaces : ' '));
  return text.length > LONGEST_CLAUSE ? undefined : readForms(singleSpaced, start);
}

/** The command that words such as `make check` or "the linter" stand for. */
export function readSubject(text: string): Clause | undefined {
  return outcome({ subject: text.replace(/^(?:via|using|by|per|with|run|i\.e\.) /, '') });
}

function readForms(text: string, start: number): Clause | undefined {
  for (const { pattern, read } of FORMS) {
    const match = pattern.exec(text);
    const clause = match && read(match.groups ?? {}, start);
    if (clause) return clause;
  }
  return undefined;
}

function implied(subject: string): Implied | undefined {
  return namesCommand(subject) ? { subject, using: commandCondition } : undefined;
}

function outcome({ subject = '', exits, code }: Groups): Clause | undefined {
  const command = knownCommand(subject) ?? (exits && !implied(subject) ? anyCommand(subject) : undefined);
  if (Number(code) > 0) return command ? commandCondition(`(${command}); test $? -eq ${Number(code)}`) : undefined;
  return command ? commandCondition(command) : implied(subject);
}

function namedTest({ name = '' }: Groups): Clause | undefined {
  const test = unquote(name).trim();
  return test ? { subject: 'tests', using: (command) => ({ kind: 'unbroken', command, test }) } : undefined;
}

function repeated({ once = '', times }: Groups, start: number): Clause | undefined {
  return withOption(once, start, () => ({ repeat: value(wholeNumber(1, 1000), times, start) }));
}

function timed({ once = '', time = '' }: Groups, start: number): Clause | undefined {
  const passing = once.replace(/ (?:runs?|finish(?:es)?)$/, ' passes');
  return withOption(passing, start, () => ({ timeoutMs: value(parseDuration, inDigits(time.toLowerCase()), start) }));
}

/** Only a command can be repeated or timed. Of anything else, the option would be lost. */
function withOption(text: string, start: number, option: () => object): Clause | undefined {
  const clause = readForms(text, start);
  const stated = clause && ('kind' in clause ? clause : clause.using(''));
  if (!clause || stated?.kind !== 'run') return undefined;
  const added = option();
  return 'kind' in clause
    ? { ...clause, ...added }
    : { ...clause, using: (command) => ({ ...clause.using(command), ...added }) };
}

function coverage({ metric: word = 'line', percent }: Groups, start: number): Clause {
  const atLeast = value(parsePercent, percent, start);
  const others = ['statements', 'branches', 'functions'] as const;
  const metric = others.find((name) => name.startsWith(word.toLowerCase())) ?? 'lines';
  return { subject: 'coverage', using: (command) => ({ kind: 'coverage', command, atLeast, metric }) };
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
