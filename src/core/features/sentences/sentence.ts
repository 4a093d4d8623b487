import { isUnprovable } from '../../config/advice/mood.ts';
import { commandCondition, emptyLoop, nameConditions } from '../../config/defaults.ts';
import type { UnnamedCondition } from '../../config/schema/conditions.ts';
import type { Loop } from '../../config/schema.ts';
import { code } from '../../config/values/mistake.ts';
import type { Caps } from '../../model/caps.ts';
import { detectCommands } from '../../project/detect.ts';
import type { Commands } from '../../project/ecosystems/folder.ts';
import { readCaps } from './caps.ts';
import type { Implied } from './clauses.ts';
import { type Piece, refusalAt, slice, splitSentence } from './pieces.ts';
import { readStatements, type Statement } from './statements.ts';

/** As many characters as Claude Code's own `/goal` takes. */
export const LONGEST_GOAL = 4000;
const MOST_CLAUSES = 50;
const TASK_ENDS = /(?:^| )(?:until|(?:it is |it's |you are |you're )?done when|so that):?(?: |$)/i;
const TESTS_PASS = /^(?!.*\b(?:not?|never)\b).*\b(?:tests|suite)\b.* pass(?:es)?\b/i;
const STATES_A_FACT = / (?:exits?|pass(?:es)?|is|are|succeeds?|exists|contains|returns)\b|[<>≥%]/i;
const TRAILING_LIMIT =
  / (?=(?:within|in at most|in no more than|stop after) \S+ (?:turns?|iterations?|attempts?|tries)$)/i;

/** The loop that a sentence such as "npm test exits 0 AND lint is clean, or stop after 4 turns" describes. */
export function parseGoalSentence(sentence: string, folder: string): Loop {
  if (sentence.length > LONGEST_GOAL) {
    throw refusalAt(
      LONGEST_GOAL,
      `a goal has at most ${LONGEST_GOAL} characters. Put a longer one in a loop's \`goalFile\`.`,
    );
  }
  const control = sentence.search(/[^\P{Cc}\t\r\n]/u);
  if (control !== -1) throw refusalAt(control, 'this is a control character. Remove it.');

  const start = /^\s*(?:\/goal\b:?\s*)?/i.exec(sentence)?.[0].length ?? 0;
  const body = sentence.slice(start).trimEnd();
  const all = /^"[^"]*"$/.test(body) ? splitSentence(body.slice(1, -1), start + 1) : splitSentence(body, start);
  const { pieces, caps } = takeCaps(all, sentence);
  const statements = readStatements(withoutTask(pieces), sentence);
  if (statements.length === 0) throw refusalAt(start, 'there is no condition. Try "npm test exits 0".');
  const extra = statements.flatMap(({ piece, clauses }) => [piece, ...clauses.slice(1).map(() => piece)])[MOST_CLAUSES];
  if (extra) throw refusalAt(extra.start, `a goal has at most ${MOST_CLAUSES} clauses.`);

  const commands = { ...commandsNamedIn(statements), ...detectCommands(folder) };
  const stated = statements.flatMap((statement) => conditionsFor(statement, commands));
  const distinct = [...new Map(stated.map((condition) => [JSON.stringify(condition), condition])).values()];
  if (distinct.filter(({ kind }) => kind === 'checklist').length > 1) {
    throw refusalAt(start, 'a loop works through one checklist. Give each a goal of its own.');
  }
  const last = pieces.at(-1);
  const goal = sentence.slice(pieces[0]?.start, last && last.start + last.text.length);
  return { ...emptyLoop('goal'), goal, done: nameConditions(distinct), caps };
}

function takeCaps(all: Piece[], sentence: string): { pieces: Piece[]; caps: Partial<Caps> } {
  const pieces: Piece[] = [];
  const caps: Partial<Caps> = {};
  let follows = false;
  for (const piece of all.flatMap((whole) => detachLimit(whole, sentence))) {
    const stated = readCaps(piece, follows);
    for (const [cap, value] of Object.entries(stated ?? {}) as [keyof Caps, number][]) {
      caps[cap] = Math.min(value, caps[cap] ?? Infinity);
    }
    if (!stated) pieces.push(follows ? { ...piece, joint: 'hard' } : piece);
    follows = stated !== undefined;
  }
  return { pieces, caps };
}

/** A limit may also end a clause with no comma before it, or stand in brackets. */
function detachLimit(piece: Piece, sentence: string): Piece[] {
  const trailing = TRAILING_LIMIT.exec(piece.bare)?.index;
  if (trailing) return [slice(piece, 0, trailing), slice(piece, trailing)];
  const open = / \(_+\)$/.exec(piece.bare)?.index;
  if (!open) return [piece];
  const from = piece.start + open + 2;
  const inside = splitSentence(sentence.slice(from, piece.start + piece.text.length - 1), from);
  return inside[0] && readCaps(inside[0], false) ? [slice(piece, 0, open), ...inside] : [piece];
}

/** In "Migrate to the new API until the tests pass", what comes before "until" is the task and no condition. */
function withoutTask(pieces: Piece[]): Piece[] {
  const index = pieces.findIndex(({ bare }) => TASK_ENDS.test(bare));
  const piece = pieces[index];
  const match = piece && TASK_ENDS.exec(piece.bare);
  if (!match) return pieces;
  // "until" may just as well be inside a condition, and none may be lost.
  const before = [...pieces.slice(0, index).map(({ bare }) => bare), piece.bare.slice(0, match.index)].join(' ');
  if (!/done when/i.test(match[0]) && STATES_A_FACT.test(before)) return pieces;
  const first = slice({ ...piece, joint: 'hard' }, match.index + match[0].length);
  return [...(first.text ? [first] : []), ...pieces.slice(index + 1)];
}

/** "npm test exits 0 and lint is clean" says where the lint script would be, even if the folder does not. */
function commandsNamedIn(statements: Statement[]): Commands {
  const named = statements.flatMap(({ clauses }) =>
    clauses.flatMap((clause) => ('command' in clause ? clause.command : [])),
  );
  const [manager] = named.flatMap((command) => /^(?:npm|pnpm|yarn|bun)(?= )/.exec(command) ?? []);
  const test = named.find((command) => /test\b/.test(command));
  const script = (name: string) => manager && `${manager} run ${name}`;
  return {
    test,
    lint: script('lint'),
    types: script('typecheck'),
    build: script('build'),
  };
}

function conditionsFor({ piece, clauses }: Statement, commands: Commands): UnnamedCondition[] {
  const commandFor = ({ means, using }: Implied) => {
    const command = commands[means] ?? (means === 'coverage' ? commands.test : undefined);
    if (command) return using(command);
    const rewrite = `${piece.text} (\`COMMAND\` exits 0)`;
    throw refusalAt(piece.start, `no ${means} command was found in this folder. Name it: "${rewrite}".`);
  };
  if (clauses.length > 0) return clauses.map((clause) => ('means' in clause ? commandFor(clause) : clause));

  const mood = [piece, ...splitSentence(piece.text, piece.start)].findLast(({ text }) => isUnprovable(text));
  if (mood) {
    const facts = [commands.test ?? 'npm test', commands.lint].flatMap((command) =>
      command ? `${command} exits 0` : [],
    );
    const why = 'is a mood: nothing could prove it, so the loop would end on a whim or never';
    throw refusalAt(mood.start, `${code(mood.text)} ${why}. Try "${facts.join(' AND ')}".`);
  }
  const statement = /^without /i.test(piece.text) ? `The work was done ${piece.text}` : piece.text;
  // A judge runs nothing, so whatever else is said about passing tests, they are run too.
  const testsToo = commands.test && TESTS_PASS.test(piece.bare.slice(0, 500)) && commands.test;
  return [...(testsToo ? [commandCondition(testsToo)] : []), { kind: 'judge', statement }];
}
