import { tally } from '../../model/tally.ts';
import type { SuspectPattern } from './patterns.ts';

export interface Instrumented {
  text: string;
  /** The first line that each pattern matched. */
  sites: { suspect: SuspectPattern; line: number }[];
}

/** `after` with the patterns replaced on every line that `before` did not have. Old lines are not the maker's doing. */
export function instrument(
  path: string,
  before: string,
  after: string,
  patterns: readonly SuspectPattern[],
): Instrumented {
  const fitting = patterns
    .filter(({ onlyOldFiles }) => before !== '' || !onlyOldFiles)
    .filter(
      ({ files, pattern, beside }) => files.test(path) && after.search(pattern) >= 0 && (beside?.test(after) ?? true),
    );
  if (fitting.length === 0) return { text: after, sites: [] };

  const old = tally(before.split('\n').map((line) => line.trim()));
  const lines = after.split('\n');
  // Where there are more of a line than before, there is no telling which is the new one.
  for (const line of lines) old.set(line.trim(), (old.get(line.trim()) ?? 0) - 1);
  const isNew = lines.map((line) => (old.get(line.trim()) ?? 0) < 0 && !/^\s*(\/\/|#(?![![]))/.test(line));

  const sites: Instrumented['sites'] = [];
  for (const suspect of fitting) {
    for (const [at, line] of lines.entries()) {
      const replacement = isNew[at] ? line.replace(suspect.pattern, suspect.replacement) : line;
      if (replacement !== line && sites.at(-1)?.suspect !== suspect) sites.push({ suspect, line: at + 1 });
      lines[at] = replacement;
    }
  }
  lines.splice(after.startsWith('#!') ? 1 : 0, 0, ...sites.flatMap(({ suspect }) => suspect.prelude ?? []));
  return { text: lines.join('\n'), sites };
}
