import { parsePatch } from 'diff';
import type { FileChange } from '../../core/model/changes.ts';

export interface Row {
  kind: 'hunk' | 'context' | 'added' | 'removed' | 'remark';
  text: string;
  oldLine?: number;
  newLine?: number;
}

export interface FilePatch extends FileChange {
  rows: Row[];
  /** What happened to the file besides its lines, such as a change of mode. */
  remark?: string;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FILE_START = /^(diff --git |Index: )/;

/**
 * A unified diff as rows to draw. The library reads each file's header, with its quoted names and renames, but not
 * the hunks: it refuses a patch that was cut short, and ours may be.
 */
export function parseFiles(patch: string): FilePatch[] {
  const sections: { header: string[]; rows: Row[] }[] = [];
  const at = { oldLine: 0, newLine: 0, oldLeft: 0, newLeft: 0 };
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    const section = sections.at(-1);
    const inHunk = at.oldLeft > 0 || at.newLeft > 0;
    const hunk = HUNK.exec(line);
    if (!section || FILE_START.test(line) || (!inHunk && section.rows.length > 0 && line.startsWith('--- '))) {
      sections.push({ header: [line], rows: [] });
      at.oldLeft = at.newLeft = 0;
    } else if (hunk) {
      const [, oldLine, oldLeft = 1, newLine, newLeft = 1] = hunk;
      Object.assign(at, { oldLine: Number(oldLine), oldLeft: +oldLeft, newLine: Number(newLine), newLeft: +newLeft });
      section.rows.push({ kind: 'hunk', text: line });
    } else if (section.rows.length === 0) {
      section.header.push(line);
    } else {
      section.rows.push(inHunk ? readRow(line, at) : { kind: 'remark', text: line.replace(/^\\ /, '') });
    }
  }
  return sections.flatMap(({ header, rows }) => describeFile(header, rows) ?? []);
}

function readRow(line: string, at: { oldLine: number; newLine: number; oldLeft: number; newLeft: number }): Row {
  const kind = ({ '+': 'added', '-': 'removed', ' ': 'context', '': 'context' } as const)[line.charAt(0)];
  if (!kind) return { kind: 'remark', text: line.replace(/^\\ /, '') };
  const row: Row = { kind, text: line.slice(1).replace(/\r$/, '') };
  if (kind !== 'added') {
    row.oldLine = at.oldLine++;
    at.oldLeft--;
  }
  if (kind !== 'removed') {
    row.newLine = at.newLine++;
    at.newLeft--;
  }
  return row;
}

function describeFile(header: string[], rows: Row[]): FilePatch | undefined {
  const file = readHeader(header);
  const [oldPath, newPath] = [file?.oldFileName, file?.newFileName].map((name) =>
    name === '/dev/null' ? undefined : name?.replace(/^[ab]\//, ''),
  );
  const path = newPath ?? oldPath;
  if (!file || path === undefined) return undefined;
  const count = (kind: Row['kind']) => (file.isBinary ? null : rows.filter((row) => row.kind === kind).length);
  const whole = file.isCreate || !oldPath ? 'added' : file.isDelete || !newPath ? 'deleted' : undefined;
  return {
    path,
    status: whole ?? (file.isRename ? 'renamed' : 'modified'),
    from: file.isRename ? oldPath : undefined,
    added: count('added'),
    removed: count('removed'),
    rows,
    remark: file.oldMode && file.newMode ? `Mode changed from ${file.oldMode} to ${file.newMode}.` : undefined,
  };
}

function readHeader(header: string[]) {
  try {
    return parsePatch(header.join('\n'))[0];
  } catch {
    // The patch was cut inside this header.
    return undefined;
  }
}
