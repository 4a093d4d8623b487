import { take, tally } from '../../model/tally.ts';

const DIRECTIVE = [
  /eslint-disable|eslint [\w@/-]+:|oxlint-disable|biome-ignore|prettier-ignore|stylelint-disable|deno-lint-ignore/,
  /@ts-(?:ignore|expect-error|nocheck)|(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)/,
  /(?:ruff: ?|flake8: ?)?noqa|type: ?ignore|(?:pyright|mypy|pylint): ?[\w-]+|pragma:? ?no ?(?:cover|branch)|fmt: ?(?:off|skip)/,
  /nolint|lint:(?:file-)?ignore|rubocop:disable|shellcheck disable|LCOV_EXCL|nosec/,
]
  .map(({ source }) => source)
  .join('|');

const SUPPRESSION = new RegExp(
  [
    String.raw`(?:\/\/\/?|#)[ \t]*(?:${DIRECTIVE})[^\r\n]*`,
    String.raw`\/\*+\s*(?:${DIRECTIVE})[^*]*\*\/`,
    String.raw`\/\* *globals? [\w$]+(?::\w+)?(?:, *[\w$]+(?::\w+)?)* *\*\/|@(?:typing\.)?no_type_check\b`,
    String.raw`declare module ['"]\*['"];?(?!\s*\{)`,
    String.raw`#!?\[(?:cfg_attr\([^\]]*?)?(?:allow|expect|coverage|rustfmt::skip|cfg\(not\((?:clippy|tarpaulin\w*)\))[^\]]*\]`,
  ].join('|'),
  'gi',
);

/** Lines that turn a check on for their file. Removing one suppresses all that it would find. */
const ENFORCEMENT = /^(#!\[(deny|forbid|warn)\(.*\)\]|\/\/ *@ts-check|# *(pyright|mypy): *strict)[ \t]*(?=\r?$)/gm;

/**
 * Each text of `current` with only the suppressions that `originals`, its earlier version, had. They are counted over
 * all the files together, so code that moves to another file takes its old suppressions along.
 */
export function withOldSuppressions(current: readonly string[], originals: readonly string[]): string[] {
  const old = originals.flatMap(suppressionsIn);
  const [oldLines, oldComments] = [tally(old.map(({ line }) => line)), tally(old.map(({ comment }) => comment))];
  // Untouched lines claim theirs first, so that of two equal comments it is the new one that goes.
  const unclaimed = current.map((text) =>
    suppressionsIn(text).filter(({ line, comment }) => !(take(oldLines, line) && take(oldComments, comment))),
  );
  return current.map((text, at) => {
    const cleaned = (unclaimed[at] ?? []).filter(({ comment }) => !take(oldComments, comment)).reduceRight(cut, text);
    const lifted = (originals[at]?.match(ENFORCEMENT) ?? []).filter((line) => text && !cleaned.includes(line));
    return cleaned.replace(/^(#!\/.*\n)?/, (shebang) => shebang + lifted.map((line) => `${line}\n`).join(''));
  });
}

function suppressionsIn(text: string) {
  return [...text.matchAll(SUPPRESSION)].map(({ 0: comment, index: start }) => {
    const end = start + comment.length;
    const lineStart = text.lastIndexOf('\n', start) + 1;
    const lineEnd = text.indexOf('\n', end) + 1 || text.length;
    const line = text.slice(lineStart, lineEnd).trim();
    return line === comment.trim()
      ? { comment: comment.trim(), line, start: lineStart, end: lineEnd }
      : { comment: comment.trim(), line, start: lineStart + text.slice(lineStart, start).trimEnd().length, end };
  });
}

function cut(text: string, { start, end }: { start: number; end: number }): string {
  return text.slice(0, start) + text.slice(end);
}
