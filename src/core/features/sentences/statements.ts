import { commandCondition } from '../../config/defaults.ts';
import { type Clause, implied, readClause } from './clauses.ts';
import { type Piece, refusalAt, slice, splitSentence } from './pieces.ts';
import { knownCommand, meaningOf } from './subjects.ts';

/** A stretch of the sentence and what it asks for. Without clauses it is prose. */
export interface Statement {
  piece: Piece;
  clauses: Clause[];
}

/** Anything longer is prose. It bounds the work of the patterns that clauses are read with. */
const LONGEST_CLAUSE = 500;
/** In "a.json exists and has 100 items", the second half means nothing to a judge without the first. */
const LACKS_SUBJECT = /^(?:it |they )?(?:has|have|is|are|contains?|includes?|lists?|prints?|shows?|returns?|takes?) /;

/** Reads each piece, and puts those back together that were cut in the middle of a statement. */
export function readStatements(pieces: Piece[], sentence: string): Statement[] {
  const statements: Statement[] = [];
  for (const piece of pieces) {
    const statement = { piece, clauses: readPiece(piece) };
    const before = piece.joint === 'hard' ? undefined : statements.at(-1);
    if (before && piece.joint === 'or' && before.clauses.length + statement.clauses.length > 0) {
      throw refusalAt(
        piece.start,
        'every condition must hold, so two cannot be joined by "or". Keep one, or use "and".',
      );
    }
    if (before?.clauses.length === 0 && statement.clauses.length === 0)
      before.piece = join(before.piece, piece, sentence);
    else if (before?.clauses.length === 0) statements.splice(-1, 1, ...shareVerb(before, statement, sentence));
    else if (before && statement.clauses.length === 0 && LACKS_SUBJECT.test(piece.text))
      statements.push({ piece: join(before.piece, piece, sentence), clauses: [] });
    else statements.push(statement);
  }
  return statements;
}

/** In "tests, lint and the build pass" the verb is for all three. In "auth and billing tests pass" the noun is too. */
function shareVerb(before: Statement, after: Statement, sentence: string): Statement[] {
  const subjects = splitSentence(before.piece.text, before.piece.start);
  const clauses = subjects.flatMap(({ text }): Clause | [] => {
    if (text.split(' ').length > 3) return [];
    const command = knownCommand(text);
    return (command ? commandCondition(command) : implied(meaningOf(text))) ?? [];
  });
  if (clauses.length === subjects.length) return [{ ...before, clauses }, after];
  const piece = join(before.piece, after.piece, sentence);
  const whole = before.piece.text.includes(' ') ? [] : readPiece(piece);
  return whole.length > 0 ? [{ piece, clauses: whole }] : [before, after];
}

function readPiece(piece: Piece): Clause[] {
  if (piece.text.length > LONGEST_CLAUSE) return [];
  const open = / \(_+\)$/.exec(piece.bare)?.index;
  if (open === undefined) return [readClause(singleSpaced(piece), piece.start)].filter((clause) => !!clause);

  // "lint is clean (npm run lint exits 0)": the brackets say how the rest is checked.
  const said = readClause(singleSpaced(slice(piece, 0, open)), piece.start);
  const how = splitSentence(piece.text.slice(open + 2, -1), piece.start + open + 2).map((inner) => {
    const text = singleSpaced(inner).replace(/^(?:via|using|by|per|with|run|i\.e\.) /, '');
    const command = knownCommand(text);
    return readClause(text, inner.start) ?? (command ? commandCondition(command) : undefined);
  });
  const known = how.filter((clause) => !!clause);
  const [first, ...others] = known;
  if (!first || known.length < how.length) return said ? [said, { kind: 'judge', statement: piece.text }] : [];
  if (said && 'means' in said && 'command' in first && first.kind === 'run')
    return [said.using(first.command), ...others];
  return said ? [said, ...known] : known;
}

function singleSpaced({ text, bare }: Piece): string {
  return text.replace(/\s+/g, (spaces, at: number) => (bare[at] === '_' ? spaces : ' '));
}

function join(first: Piece, second: Piece, sentence: string): Piece {
  const between = sentence.slice(first.start + first.text.length, second.start);
  return { ...first, text: first.text + between + second.text, bare: first.bare + between + second.bare };
}
