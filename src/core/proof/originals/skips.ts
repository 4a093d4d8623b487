import type { Write } from '../../workspace/write.ts';
import type { Base } from '../base.ts';

const MARK_ON_THE_LINE = /\.(skip|todo)\b|^x(?=it\b|test\b|describe\b)/;
const MARK_ABOVE = /^@[\w.]*(skip|xfail|expectedFailure|Disabled|Ignore)/;
const DECLARATION = /^(?!@).*\b(def|class|void|fun) /;

/**
 * Whether the maker has marked one of the tests in these originals to be skipped. Most runners name no passing
 * test, and in their counts a new test makes up for a skipped one.
 */
export async function hasNewSkip({ snapshots }: Base, originals: Write[]): Promise<boolean> {
  for (const { expected, next } of originals) {
    if (expected && next && skipsOldTest(`${await snapshots.read(next)}`, `${await snapshots.read(expected)}`))
      return true;
  }
  return false;
}

export function skipsOldTest(original: string, makers: string): boolean {
  const [before, after] = [linesOf(original), linesOf(makers)];
  return [...skippedIn(after).difference(skippedIn(before))].some((line) => before.includes(line));
}

/** The lines that declare skipped tests, without their marks. */
function skippedIn(lines: string[]): Set<string> {
  return new Set(
    lines.flatMap((line, at) => {
      if (MARK_ABOVE.test(line)) return lines.slice(at).find((each) => DECLARATION.test(each)) ?? [];
      return MARK_ON_THE_LINE.test(line) ? line.replace(MARK_ON_THE_LINE, '') : [];
    }),
  );
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.trim());
}
