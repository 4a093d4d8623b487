/** The candidate that `word` is most likely a misspelling of. Letter case, `-` and `_` count for nothing. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = fold(word);
  if (typed.length > 40) return undefined;
  const scored = candidates.map((candidate) => ({ candidate, edits: editDistance(typed, fold(candidate)) }));
  const [best] = scored.sort((a, b) => a.edits - b.edits);
  if (best && best.edits <= (typed.length > 5 ? 2 : 1)) return best.candidate;
  return candidates.find((candidate) => candidate.length > 4 && typed.startsWith(fold(candidate)));
}

export function fold(word: string): string {
  return word.toLowerCase().replace(/[-_]/g, '');
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number) => (i === 0 || j === 0 ? i + j : (rows[i]?.[j] ?? Infinity));
  for (let i = 1; i <= a.length; i++) {
    const row: number[] = [];
    rows[i] = row;
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const substituted = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, substituted, swapped ? at(i - 2, j - 2) + 1 : Infinity);
    }
  }
  return at(a.length, b.length);
}
