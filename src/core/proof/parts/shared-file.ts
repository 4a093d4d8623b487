import type { FileRole } from '../originals/roles.ts';

/** A file that holds both the maker's business and the check's, such as `package.json`. */
export interface SharedFile {
  pattern: RegExp;
  /** `current` with the parts that have one of these roles taken from `original`. The same string if they agree. */
  graft(current: string, original: string, roles: readonly FileRole[]): string;
}

/** A test inside a source file. `key` pairs it with its counterpart in another version of the file. */
export interface TestSpan {
  key: string;
  start: number;
  end: number;
}

/**
 * `current` with each of its spans replaced by its counterpart in `original`, or cut out if it has none. Those that
 * only `original` has go to the end, in the form that `standAlone` gives them.
 */
export function graftSpans(
  current: string,
  original: string,
  spansOf: (text: string) => TestSpan[],
  standAlone: (span: string, nth: number) => string,
): string {
  const waiting = spansOf(original).map(({ key, start, end }) => ({ key, text: original.slice(start, end) }));
  let text = '';
  let done = 0;
  for (const { key, start, end } of spansOf(current)) {
    const at = waiting.findIndex((span) => span.key === key);
    const [twin] = at < 0 ? [] : waiting.splice(at, 1);
    text += current.slice(done, start) + (twin?.text ?? '');
    done = end;
  }
  return text + current.slice(done) + waiting.map((span, nth) => `\n${standAlone(span.text, nth)}\n`).join('');
}
