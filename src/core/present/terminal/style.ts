import { hang, indent, wrap } from './text.ts';

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };
const WIDEST = 120;
const NARROWEST = 24;
const LABEL_WIDTH = 11;

export type Tone = keyof typeof CODES;

/** How text is laid out on one terminal. Colour only ever repeats what a word or a mark already says. */
export interface Style {
  paint(tone: Tone, text: string): string;
  /** `text` as plain lines that fit after a margin of so many columns. */
  fit(text: string, margin: number): string[];
}

/** Without `columns`, as in a pipe or a log, lines are left whole so that they can be searched. */
export function createStyle({ color, columns }: { color: boolean; columns?: number }): Style {
  const width = columns ? Math.min(columns - 1, WIDEST) : Number.POSITIVE_INFINITY;
  return {
    paint: (tone, text) => (color && text ? `\x1b[${CODES[tone][0]}m${text}\x1b[${CODES[tone][1]}m` : text),
    fit: (text, margin) => wrap(text, Math.max(width - margin, NARROWEST)),
  };
}

/** A label in the margin, with each value on a line of its own beside it. No values, no row. */
export function labelled(style: Style, label: string, values: string[]): string[] {
  return beside(
    style,
    label,
    values.flatMap((value) => style.fit(value, LABEL_WIDTH + 2)),
  );
}

/** As `labelled`, for lines that are laid out already. */
export function beside(style: Style, label: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : indent(hang(style.paint('dim', label.padEnd(LABEL_WIDTH)), lines));
}

/** An indented paragraph behind a one-character mark. */
export function marked(style: Style, tone: Tone, mark: string, text: string): string[] {
  return indent(hang(`${style.paint(tone, mark)} `, style.fit(text, 4)));
}

export function toneOf(outcome: string | null): Tone {
  return outcome === 'done' ? 'green' : outcome === 'stopped' ? 'red' : outcome === 'blocked' ? 'yellow' : 'cyan';
}
