import type { SnapshotReader } from '../git/reader.ts';
import { listSome } from '../model/format.ts';

/** About 50,000 tokens: well inside a cheap model's context, with room to read files. */
const PART_CHARACTERS = 200_000;
const MOST_PARTS = 5;
export const DIFF_LIMIT = '1 MB';

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|uv|poetry|pdm|Pipfile|Gemfile|composer)\.lock)$/;

export interface DiffParts {
  /** Empty if the diff is too large to be read. */
  parts: string[];
  remarks: string[];
}

/** The diff in pieces that a checker can read whole. Lock files are named rather than shown. */
export async function diffParts(
  snapshots: SnapshotReader,
  from: string,
  to: string,
  paths: string[],
): Promise<DiffParts> {
  const locks = paths.filter((path) => LOCK_FILE.test(path));
  const shown = paths.filter((path) => !LOCK_FILE.test(path));
  const remarks = locks.length > 0 ? [`Lock files that also changed and are not shown: ${listSome(locks, 10)}.`] : [];
  if (shown.length === 0) return { parts: [''], remarks };

  const { text, truncated } = await snapshots.patch(from, to, { paths: shown, maxBytes: PART_CHARACTERS * MOST_PARTS });
  if (truncated) return { parts: [], remarks };
  const parts = [''];
  for (const piece of text.split(/^(?=diff --git )/m).flatMap(cutFile)) {
    const last = parts.pop() ?? '';
    parts.push(...(last.length + piece.length > PART_CHARACTERS && last ? [last, piece] : [last + piece]));
  }
  return { parts, remarks };
}

function cutFile(patch: string): string[] {
  const header = patch.slice(0, patch.indexOf('\n'));
  return Array.from({ length: Math.ceil(patch.length / PART_CHARACTERS) }, (_, at) => {
    const piece = patch.slice(at * PART_CHARACTERS, (at + 1) * PART_CHARACTERS);
    return at === 0 ? piece : `${header} (continued)\n${piece}`;
  });
}
