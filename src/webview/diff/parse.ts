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

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const KINDS: Record<string, Row['kind']> = { '+': 'added', '-': 'removed', ' ': 'context' };

/**
 * A git diff as rows to draw. The library reads each file's header, with its quoted names and renames, but not the
 * hunks: it refuses a patch that was cut short, and ours may be.
 */
export function parseFiles(patch: string): FilePatch[] {
  const sections: { header: string[]; rows: Row[] }[] = [];
  let [oldLine, newLine] = [0, 0];
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    const section = sections.at(-1);
    const hunk = HUNK.exec(line);
    if (!section || line.startsWith('diff --git ')) {
      sections.push({ header: [line], rows: [] });
    } else if (hunk) {
      [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
      section.rows.push({ kind: 'hunk', text: line });
    } else if (section.rows.length === 0) {
      section.header.push(line);
    } else {
      const kind = KINDS[line.charAt(0)] ?? 'remark';
      section.rows.push({
        kind,
        text: line.slice(1).replace(/\r$/, ''),
        oldLine: kind === 'context' || kind === 'removed' ? oldLine++ : undefined,
        newLine: kind === 'context' || kind === 'added' ? newLine++ : undefined,
      });
    }
  }
  return sections.flatMap(({ header, rows }) => describeFile(header, rows) ?? []);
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
