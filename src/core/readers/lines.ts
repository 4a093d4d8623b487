import stripAnsi from 'strip-ansi';

const LONGEST_LINE = 1000;
const END = 512 * 1024;

/**
 * The lines as a terminal would show them. A very long one keeps its two ends, which is where runners put a verdict,
 * so no pattern ever works on more than a bounded text.
 */
export function toLines(output: string): string[] {
  return output
    .replace(/^\uFEFF/, '')
    .replace(/\n{6,}/g, '\n\n\n\n\n')
    .split('\n')
    .map((raw) => {
      const line = raw.trimEnd();
      return stripAnsi(shorten(line.slice(line.lastIndexOf('\r') + 1))).trimEnd();
    });
}

/** The lines at both ends of a flood, for those who want its gist rather than every result in it. */
export function outerLines(output: string): string[] {
  if (output.length <= 2 * END) return toLines(output);
  const [head, tail] = [toLines(output.slice(0, END)), toLines(output.slice(-END))];
  // The lines that were cut in two are left out, unless they are all there is.
  return [...head.slice(0, Math.max(1, head.length - 1)), ...tail.slice(tail.length > 1 ? 1 : 0)];
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The lines after `index`, up to the first that `ends` the block. */
export function blockAfter(lines: string[], index: number, ends: (line: string) => boolean, most = 200): string[] {
  const limit = Math.min(lines.length, index + 1 + most);
  let end = index + 1;
  while (end < limit && !ends(lines[end] as string)) end++;
  return lines.slice(index + 1, end);
}

/** Each line that `heading` matches, with the lines under it as far as the next, or one that `ends` its block. */
export function headedBlocks(lines: string[], heading: RegExp, ends: RegExp): [RegExpExecArray, string[]][] {
  return lines.flatMap((line, index) => {
    const match = heading.exec(line);
    return match ? [[match, blockAfter(lines, index, (next) => heading.test(next) || ends.test(next))]] : [];
  });
}

/** Follows headings that nest by indentation, and gives the path of names down to each. */
export function outline(): (indent: number, name: string) => string[] {
  const open: { indent: number; name: string }[] = [];
  return (indent, name) => {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    if (open.length < 20) open.push({ indent, name });
    return open.map((heading) => heading.name);
  };
}

function shorten(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE / 2)}…${line.slice(-LONGEST_LINE / 2)}` : line;
}
