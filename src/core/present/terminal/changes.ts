import type { Changes } from '../../model/changes.ts';
import { describeLines } from '../../model/report.ts';
import type { Style } from './style.ts';
import { oneLine, table } from './text.ts';

/** One aligned line for each of the first `most` files. `theirs` are those that the person saved. */
export function changedFileLines(changes: Changes, style: Style, most = Infinity, theirs: string[] = []): string[] {
  const shown = changes.files.slice(0, most);
  const rows = shown.map((file) => [
    style.paint('dim', file.status),
    oneLine(file.from ? `${file.from} → ${file.path}` : file.path),
    style.paint('dim', describeLines(file)),
    theirs.includes(file.path) ? 'yours' : '',
  ]);
  const more = changes.count - shown.length;
  return [...table(rows), ...(more > 0 ? [style.paint('dim', `… and ${more} more`)] : [])];
}

/** One line of a unified diff, coloured by what it does. */
export function paintPatchLine(line: string, style: Style): string {
  if (/^(diff |index |--- |\+\+\+ )/.test(line)) return style.paint('bold', line);
  const tone = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
  return tone ? style.paint(tone, line) : line;
}
