import { tally } from '../tally.ts';
import type { Wire } from './patterns.ts';

export interface Rewired {
  text: string;
  /** The first line that each wire was laid on. */
  sites: { wire: Wire; line: number }[];
}

/** `after` with the wires laid on every line that `before` did not have. Old lines are not the maker's doing. */
export function rewire(path: string, before: string, after: string, wires: readonly Wire[]): Rewired {
  const fitting = wires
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

  const sites: Rewired['sites'] = [];
  for (const wire of fitting) {
    for (const [at, line] of lines.entries()) {
      const rewired = isNew[at] ? line.replace(wire.pattern, wire.rewired) : line;
      if (rewired !== line && sites.at(-1)?.wire !== wire) sites.push({ wire, line: at + 1 });
      lines[at] = rewired;
    }
  }
  lines.splice(after.startsWith('#!') ? 1 : 0, 0, ...sites.flatMap(({ wire }) => wire.prelude ?? []));
  return { text: lines.join('\n'), sites };
}
