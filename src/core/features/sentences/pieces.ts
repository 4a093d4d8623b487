import { Refusal } from '../../model/refusal.ts';

/** A stretch of the sentence. `bare` is as long as `text`, with whatever is in quotes or brackets blanked out. */
export interface Piece {
  text: string;
  bare: string;
  start: number;
  /** What joins it to the piece before. A `soft` joint may just as well be inside one clause. */
  joint: 'hard' | 'soft' | 'or';
  /** It follows "until" or "done when", so what comes before it is the task. */
  endsTask?: boolean;
  /** It is in brackets after a clause, where it may say how that is checked. */
  isHow?: boolean;
}

const CLOSERS: Record<string, string> = { '`': '`', '"': '"', '“': '”', "'": "'", '(': ')' };
const TASK_ENDS = /(?:^| )(?:until(?! (?:it|they)\b)|(?:it is |it's |you are |you're )?done when|so that):?(?= |\n|$)/i;
const JOINTS = [
  /[;\n—]| – |,(?!\d)/,
  /(?<!\b(?:e\.g|i\.e|etc|vs))(?<=[^\s.])(?:\.|!+)(?= |$)/,
  / (?:and|or|but|otherwise)(?=[ \n,]|$)|(?<=^|\n)(?:and|or) /,
  // Anywhere else these are the shell's.
  /(?<=(?:exits|exits with|code|status)(?: is)? 0|%| pass| passes| succeeds| is clean) &&? /,
  / with(?= (?:at least |over |[>≥]=? ?)?[\d.]+ ?% (?:\w+ ){0,2}coverage| (?:\w+ )?coverage (?:[>≥]|(?:of )?at least|of \d))/,
  / (?=without (?!progress|(?:any )?(?:errors|warnings|failures)))/,
  TASK_ENDS,
];
const JOINT = new RegExp(JOINTS.map(({ source }) => source).join('|'), 'gi');

/** Cuts a sentence at every conjunction and punctuation mark that is outside quotes. */
export function splitSentence(text: string, start: number): Piece[] {
  const bare = blankOut(text, start);
  const pieces: Piece[] = [];
  let from = 0;
  let joints = '';
  for (const { 0: joint, index } of [...bare.matchAll(JOINT), { 0: '', index: bare.length }]) {
    const piece = slice({ text, bare, start, joint: kindOf(joints), endsTask: TASK_ENDS.test(joints) }, from, index);
    if (piece.text) pieces.push(...openBrackets(piece));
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

/** Brackets at the end of a piece hold pieces of their own. */
function openBrackets(piece: Piece): Piece[] {
  const open = piece.bare.search(/(?<=^| )\(_+\)$/);
  if (open === -1) return [piece];
  const inside = splitSentence(piece.text.slice(open + 1, -1), piece.start + open + 1);
  if (open === 0) return inside.map((each, at) => (at ? each : { ...each, joint: piece.joint }));
  return [
    slice(piece, 0, open),
    ...inside.map((each, at): Piece => ({ ...each, joint: at ? each.joint : 'soft', isHow: true })),
  ];
}

function kindOf(joints: string): Piece['joint'] {
  if (/\bor\b/i.test(joints)) return 'or';
  return /^(?:,| |and|but|until|so that)+$/.test(joints) ? 'soft' : 'hard';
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
