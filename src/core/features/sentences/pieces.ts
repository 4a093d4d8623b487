import { Refusal } from '../../model/refusal.ts';

/** A stretch of the sentence. `bare` is as long as `text`, with whatever is in quotes or brackets blanked out. */
export interface Piece {
  text: string;
  bare: string;
  start: number;
  /** What joins it to the piece before. A `soft` joint may just as well be inside one clause. */
  joint: 'hard' | 'soft' | 'or';
}

const CLOSERS: Record<string, string> = { '`': '`', '"': '"', '“': '”', "'": "'", '(': ')' };
const JOINTS = [
  /[;\n—]| – |,(?!\d)/,
  /(?<!\b(?:e\.g|i\.e|etc|vs))(?<=[^\s.])[.!](?= |$)/,
  / (?:and|or|but|otherwise)(?=[ \n,]|$)|(?<=^|\n)(?:and|or) /,
  // Anywhere else these are the shell's.
  /(?<=(?:exits|exits with|code|status)(?: is)? 0|%| pass| passes| succeeds| is clean) &&? /,
  / with(?= (?:at least |over |[>≥]=? ?)?[\d.]+ ?% (?:\w+ ){0,2}coverage| (?:\w+ )?coverage (?:[>≥]|(?:of )?at least|of \d))/,
  / (?=without (?!progress|(?:any )?(?:errors|warnings|failures)))/,
];
const JOINT = new RegExp(JOINTS.map(({ source }) => source).join('|'), 'gi');

/** Cuts a sentence at every conjunction and punctuation mark that is outside quotes and brackets. */
export function splitSentence(text: string, start: number): Piece[] {
  const bare = blankOut(text, start);
  const pieces: Piece[] = [];
  let from = 0;
  let joints = '';
  for (const { 0: joint, index } of [...bare.matchAll(JOINT), { 0: '', index: bare.length }]) {
    const piece = slice({ text, bare, start, joint: kindOf(joints) }, from, index);
    if (piece.text) pieces.push(piece);
    joints = piece.text ? joint : joints + joint;
    from = index + joint.length;
  }
  return pieces;
}

/** Part of a piece, without the spaces and list bullet around it. */
export function slice(piece: Piece, from: number, to = piece.text.length): Piece {
  const part = piece.text.slice(from, to).trimEnd();
  const skipped = /^\s*(?:[-*•] +)?/.exec(part)?.[0].length ?? 0;
  const [begin, end] = [from + skipped, from + part.length];
  return {
    ...piece,
    text: piece.text.slice(begin, end),
    bare: piece.bare.slice(begin, end),
    start: piece.start + begin,
  };
}

export function refusalAt(offset: number, message: string): Refusal {
  return new Refusal('bad-goal', `At column ${offset + 1} of the goal: ${message}`);
}

function kindOf(joints: string): Piece['joint'] {
  if (/\bor\b/i.test(joints)) return 'or';
  return /^(?:,| and| but)+$/.test(joints) ? 'soft' : 'hard';
}

function blankOut(text: string, start: number): string {
  const open: { closer: string; at: number }[] = [];
  const lastApostrophe = text.lastIndexOf("'");
  let bare = '';
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const closer = open.at(-1)?.closer;
    const inQuotes = closer !== undefined && closer !== ')';
    // An apostrophe opens a quotation only at the start of a word.
    const opens = char in CLOSERS && !inQuotes && (char !== "'" || (at < lastApostrophe && text[at - 1] === ' '));
    if (char === closer) open.pop();
    bare += open.length > 0 ? '_' : char;
    if (opens && char !== closer) open.push({ closer: CLOSERS[char] ?? '', at });
  }
  const [unclosed] = open;
  if (unclosed) throw refusalAt(start + unclosed.at, `this ${text[unclosed.at]} is never closed.`);
  return bare;
}
