import type { Changes, FileChange } from '../../model/changes.ts';
import { plural } from '../../model/format.ts';
import type { Style } from './style.ts';
import { oneLine, table } from './text.ts';

/** `2 files, +10 -3`. */
export function changeTotals({ count, added, removed }: Changes): string {
  return `${plural(count, 'file')}, +${added} -${removed}`;
}

/** One aligned line for each of the first `most` files. */
export function changedFileLines(changes: Changes, style: Style, most = changes.files.length): string[] {
  const shown = changes.files.slice(0, most);
  const rows = shown.map((file) => [
    style.paint('dim', file.status),
    oneLine(file.from ? `${file.from} → ${file.path}` : file.path),
    lineCounts(file, style),
  ]);
  const more = changes.count - shown.length;
  return [...table(rows), ...(more > 0 ? [style.paint('dim', `… and ${more} more`)] : [])];
}

function lineCounts({ added, removed }: FileChange, style: Style): string {
  return added === null ? 'binary' : `${style.paint('green', `+${added}`)} ${style.paint('red', `-${removed}`)}`;
}
