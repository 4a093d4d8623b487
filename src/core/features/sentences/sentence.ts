import { isUnprovable } from '../../config/advice/mood.ts';
import { commandCondition, emptyLoop, nameConditions } from '../../config/defaults.ts';
import type { UnnamedCondition } from '../../config/schema/conditions.ts';
import type { Loop } from '../../config/schema.ts';
import { code } from '../../config/values/mistake.ts';
import type { Caps } from '../../model/caps.ts';
import { readCaps, refuseQuantity } from './caps.ts';
import { type Clause, readClause, readSubject } from './clauses.ts';
import { type Piece, refusalAt, slice, splitSentence } from './pieces.ts';
import { commandFinder } from './subjects.ts';

/** A piece and what it asks for. Without a clause it is prose. */
type Read = Piece & { clause?: Clause };

/** As many characters as Claude Code's own `/goal` takes. */
export const LONGEST_GOAL = 4000;
const MOST_CLAUSES = 50;
/** No limit is longer than this, which bounds the search for one at the end of a clause. */
const LONGEST_LIMIT = 80;
const TASK =
  /^(?:please )?(?:add|allow|bump|change|convert|create|delete|document|drop|extract|fix|handle|implement|make|merge|migrate|move|port|refactor|remove|rename|replace|rewrite|simplify|split|support|switch|translate|update|upgrade|use|write) /i;
/** As in "all tests pass on Node 20", of which a judge could run nothing. */
const TESTS_PASS = /^(?!.*\b(?:not?|never)\b).*\b(?:tests|suite)\b.* (?:pass(?:es|ing)?|green)\b/i;
/** As in "get CI green" or "fewer than 10 lint errors", which a judge could only guess at. */
const COMMAND_RESULT =
  /^(?:\S+ ){0,3}(?:ci|lint|linter|build|coverage|tests?|suite)(?: \S+){0,2} (?:green|pass(?:es)?|fails?|errors|drops?)$/i;
const ASKS_NOTHING =
  /^(?:(?:please|just|keep|go|going|on|work|working|trying|run|running|loop|iterate|continue|overnight|(?:don['’]t|do not) stop)(?: |$))+$/i;

/** The loop that a sentence such as "npm test exits 0 AND lint is clean, or stop after 4 turns" describes. */
export function parseGoalSentence(sentence: string, folder: string): Loop {
  if (sentence.length > LONGEST_GOAL) {
    const advice = "Put a longer one in a loop's `goalFile`.";
    throw refusalAt(LONGEST_GOAL, `a goal has at most ${LONGEST_GOAL} characters. ${advice}`);
  }
  const control = sentence.search(/[^\P{Cc}\t\r\n]/u);
  if (control !== -1) throw refusalAt(control, 'this is a control character. Remove it.');

  const start = /^\s*(?:\/goal\b:?\s*)?/i.exec(sentence)?.[0].length ?? 0;
  const body = sentence.slice(start).trimEnd();
  const all = /^"[^"]*"$/.test(body) ? splitSentence(body.slice(1, -1), start + 1) : splitSentence(body, start);
  const { pieces, caps } = takeCaps(all.filter(({ text }) => !ASKS_NOTHING.test(text)));
  if (pieces.length === 0) throw refusalAt(start, 'there is no condition. Try "npm test exits 0".');

  const { conditions, hasTask } = conditionsFor(readPieces(pieces), sentence, folder);
  if (conditions.length > MOST_CLAUSES) throw refusalAt(start, `a goal has at most ${MOST_CLAUSES} clauses.`);
  if (conditions.filter(({ kind }) => kind === 'checklist').length > 1)
    throw refusalAt(start, 'a loop works through one checklist. Give each a goal of its own.');
  const goal = textOf(pieces, sentence);
  return { ...emptyLoop('goal'), goal, ...(hasTask && { typedGoal: true }), done: nameConditions(conditions), caps };
}

function takeCaps(all: Piece[]): { pieces: Piece[]; caps: Partial<Caps> } {
  const pieces: Piece[] = [];
  const caps: Partial<Caps> = {};
  for (const piece of all.flatMap(detachLimit)) {
    const stated = readCaps(piece);
    for (const [cap, value] of stated ?? []) caps[cap] = Math.min(value, caps[cap] ?? Infinity);
    if (!stated) pieces.push(piece);
  }
  return { pieces, caps };
}

/** A limit may end a clause with no comma before it. After prose only turns are sure to be about the run. */
function detachLimit(piece: Piece): Piece[] {
  if (readCaps(piece) || readClause(piece)) return [piece];
  for (const { index } of piece.bare.matchAll(/ /g)) {
    if (piece.bare.length - index > LONGEST_LIMIT) continue;
    const [head, tail] = [slice(piece, 0, index), slice(piece, index)];
    if (readCaps(tail) && (readClause(head) || /^(?:with)?in\b.* turns?$/i.test(tail.text))) return [head, tail];
  }
  return [piece];
}

/** From the last to the first, since in "tests, lint and the build pass" the verb is for all three. */
function readPieces(pieces: Piece[]): Read[] {
  const read: Read[] = [];
  for (const piece of pieces.toReversed()) {
    const [next] = read;
    const isListed = next?.clause && next.joint === 'soft' && piece.text.split(' ').length <= 3;
    const needsNoVerb = piece.isHow || (isListed && !TASK.test(piece.text));
    let clause = readClause(piece) ?? (needsNoVerb ? readSubject(piece.text) : undefined);
    // In "lint is clean (make lint)", the brackets say how the rest is checked.
    const how = next?.isHow && !piece.isHow ? next.clause : undefined;
    if (how && 'kind' in how && how.kind === 'run' && !(clause && 'kind' in clause)) {
      clause = clause?.using(how.command) ?? how;
      read.shift();
    }
    if (clause) refuseWarnings(piece, clause);
    else refuseQuantity(piece);
    if (next?.joint === 'or' && (next.clause || clause))
      throw refusalAt(
        next.start,
        'every condition must hold, so two cannot be joined by "or". Keep one, or use "and".',
      );
    read.unshift({ ...piece, clause });
  }
  return read;
}

/** Linters and compilers exit 0 in spite of warnings, unless they are told otherwise. */
function refuseWarnings({ bare, start }: Piece, clause: Clause): void {
  if (!/ warnings\b/i.test(bare) || ('command' in clause && /warning/i.test(clause.command))) return;
  const example = '"`eslint . --max-warnings 0` exits 0"';
  throw refusalAt(start, `a command can exit 0 in spite of warnings. Name one that fails on them, as in ${example}.`);
}

/** Prose that asks for work is the goal, beside the project's tests. Other prose is a statement for the checker. */
function conditionsFor(pieces: Read[], sentence: string, folder: string) {
  const commands = commandFinder(
    folder,
    pieces.flatMap(({ clause }) => (clause && 'command' in clause ? clause.command : [])),
  );
  const taskEnds = pieces.find(({ endsTask }) => endsTask)?.start ?? 0;
  const stated: UnnamedCondition[] = [];
  let [hasProse, hasTask] = [false, false];

  for (const group of groupsOf(pieces)) {
    for (const { clause, start } of group)
      if (clause) stated.push('kind' in clause ? clause : clause.using(commands.require(clause.subject, start)));
    const prose = group.filter(({ clause }) => !clause);
    const open = prose.filter(({ start }) => start >= taskEnds);
    const mood = open.find(({ text }) => isUnprovable(text));
    if (mood) {
      const why = 'is an opinion: nothing could prove it';
      throw refusalAt(mood.start, `${code(mood.text)} ${why}. Try "${commands.example}".`);
    }
    const result = open.find(({ bare }) => COMMAND_RESULT.test(bare) && !TESTS_PASS.test(bare));
    if (result) {
      const advice = 'Name it: "`COMMAND` exits 0". If this describes the work, put it in quotes.';
      throw refusalAt(result.start, `only a command could show ${code(result.text)}. ${advice}`);
    }
    const isStatement = open[0] && !TASK.test(open[0].text);
    // The whole group is quoted, since "and has 100 items" means nothing without what comes before it.
    if (isStatement) stated.push({ kind: 'judge', statement: textOf(group, sentence) });
    hasProse ||= prose.length > 0;
    hasTask ||= prose.length > (isStatement ? open.length : 0);
  }

  const { test } = commands;
  const runsTests = stated.some((condition) => 'command' in condition && condition.command.includes(test ?? ''));
  const mustPass = stated.some((each) => 'statement' in each && TESTS_PASS.test(each.statement.slice(0, 500)));
  if (hasProse && test && !runsTests)
    stated.unshift(mustPass ? commandCondition(test) : { kind: 'unbroken', command: test });
  if (stated.length === 0) stated.push({ kind: 'judge', statement: `This has been done: ${textOf(pieces, sentence)}` });
  return { hasTask, conditions: [...new Map(stated.map((each) => [JSON.stringify(each), each])).values()] };
}

function groupsOf(pieces: Read[]): Read[][] {
  let number = 0;
  return [...Map.groupBy(pieces, ({ joint }) => (joint === 'hard' ? ++number : number)).values()];
}

function textOf(pieces: Piece[], sentence: string): string {
  const { start = 0, text = '' } = pieces.at(-1) ?? {};
  const end = start + text.length;
  return sentence.slice(pieces[0]?.start, sentence[end] === ')' ? end + 1 : end);
}
