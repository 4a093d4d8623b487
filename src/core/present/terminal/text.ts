import stripAnsi from 'strip-ansi';

/** Control characters but the line feed and the tab, and the marks that break a line or reverse its direction. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that came from an agent, a test or a file name, with nothing left in it that a terminal would act on. */
export function plain(text: string): string {
  return stripAnsi(text).replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '');
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ').trim();
}

/** The plain lines of `text`, broken at spaces to fit `width`. A longer word, such as a path, stays whole. */
export function wrap(text: string, width: number): string[] {
  return plain(text)
    .replaceAll('\t', '  ')
    .split('\n')
    .flatMap((line) => wrapLine(line.trimEnd(), width));
}

export function firstLines(lines: string[], most: number): string[] {
  return lines.length > most + 1 ? [...lines.slice(0, most), `… ${lines.length - most} more lines`] : lines;
}

export function indent(lines: string[], spaces = 2): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(spaces) + line));
}

/** The lines with `lead` before the first, and the others aligned under that one. */
export function hang(lead: string, lines: string[]): string[] {
  const [first = '', ...rest] = lines;
  return [lead + first, ...indent(rest, visibleLength(lead))];
}

/** Rows of cells as aligned columns. The cells may be painted. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, visibleLength(cell));
  }
  const pad = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - visibleLength(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

export function joinLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

function visibleLength(text: string): number {
  return stripAnsi(text).length;
}

function wrapLine(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const lines: string[] = [];
  let current = '';
  for (const word of line.split(/(?<=\S)(?= )/)) {
    const fits = current === '' || current.length + word.length <= width;
    if (!fits) lines.push(current);
    current = fits ? current + word : word.trimStart();
  }
  return [...lines, current];
}
