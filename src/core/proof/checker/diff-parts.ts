import { listSome } from '../../model/format.ts';
import type { SnapshotReader } from '../../workspace/reader.ts';

/** About 50,000 tokens: well inside a cheap model's context, with room to read files. */
const PART_CHARACTERS = 200_000;
const MOST_PARTS = 5;
export const DIFF_LIMIT = '1 MB';

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(yarn|bun|Cargo|uv|poetry|pdm|Pipfile|Gemfile|composer)\.lock)$/;

const DATA_FILE = /\.(?:json|jsonl|ndjson|geojson|csv|tsv|xml|svg|map)$/i;
const SAMPLED_FILES = 10;
const SAMPLE_BYTES = 10_000;

type Patch = (paths: string[], maxBytes: number) => Promise<{ text: string; truncated: boolean }>;

export interface DiffParts {
  /** Empty if the diff is too large to be read. */
  parts: string[];
  remarks: string[];
}

/** The diff in pieces that a checker can read whole. Lock files are only named, and much data is sampled. */
export async function diffParts(
  snapshots: SnapshotReader,
  from: string,
  to: string,
  paths: string[],
): Promise<DiffParts> {
  const patch: Patch = (paths, maxBytes) => snapshots.patch(from, to, { paths, maxBytes });
  const locks = paths.filter((path) => LOCK_FILE.test(path));
  const shown = paths.filter((path) => !LOCK_FILE.test(path));
  const remarks = locks.length > 0 ? [`Lock files that also changed and are not shown: ${listSome(locks, 10)}.`] : [];

  const source = await patch(
    shown.filter((path) => !DATA_FILE.test(path)),
    PART_CHARACTERS * MOST_PARTS,
  );
  if (source.truncated) return { parts: [], remarks };
  const data = shown.filter((path) => DATA_FILE.test(path));
  const whole = await patch(data, PART_CHARACTERS);
  if (whole.truncated)
    remarks.push(`These data files are too large to show whole: ${listSome(data, 50)}. Read them if you need more.`);
  const text = source.text + (whole.truncated ? await sample(data, patch) : whole.text);
  const parts = [''];
  for (const piece of text.split(/^(?=diff --git )/m).flatMap(cutFile)) {
    const last = parts.pop() ?? '';
    parts.push(...(last.length + piece.length > PART_CHARACTERS && last ? [last, piece] : [last + piece]));
  }
  return { parts, remarks };
}

/** How the first few begin. Nobody reads a data set to its end, and its conditions have seen all of it. */
async function sample(paths: string[], patch: Patch): Promise<string> {
  const samples = await Promise.all(paths.slice(0, SAMPLED_FILES).map((path) => patch([path], SAMPLE_BYTES)));
  return samples.map(({ text }) => text).join('');
}

function cutFile(patch: string): string[] {
  const header = patch.slice(0, patch.indexOf('\n'));
  return Array.from({ length: Math.ceil(patch.length / PART_CHARACTERS) }, (_, at) => {
    const piece = patch.slice(at * PART_CHARACTERS, (at + 1) * PART_CHARACTERS);
    return at === 0 ? piece : `${header} (continued)\n${piece}`;
  });
}
