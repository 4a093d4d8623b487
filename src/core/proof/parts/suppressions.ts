import { take, tally } from '../../model/tally.ts';

const DIRECTIVE = new RegExp(
  String.raw`(?<=(?:\/\/|#|\/\*)[\s*]{0,80})(?:${[
    /eslint-disable|eslint [\w@/-]+:|oxlint-disable|biome-ignore|prettier-ignore|stylelint-disable|deno-lint-ignore/,
    /@ts-(?:ignore|expect-error|nocheck)|(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)/,
    /(?:ruff: ?|flake8: ?)?noqa|type: ?ignore|(?:pyright|mypy|pylint):(?! ?strict) ?[\w-]+|pragma:? ?no ?(?:cover|branch)|fmt: ?(?:off|skip)/,
    /nolint|lint:(?:file-)?ignore|rubocop:disable|shellcheck disable|LCOV_EXCL|nosec/,
    /(?<=\/\* *)globals?(?= [\w$]+(?::\w+)?(?:, *[\w$]+(?::\w+)?)* *\*\/)/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'gi',
);

const QUOTED = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const SLASH_COMMENT = /(?<comment>\/\/.*|\/\*[\s\S]*?\*\/)/;
const HASH_COMMENT = /(?<comment>#.*)/;
const REGULAR_EXPRESSION = /(?<=[=(,:!&|] ?)\/(?:\\.|\[[^\]\n]*\]|[^/\\\n[])+\//;

/** Each language's comments and suppressing code, with the literals in which the same words are only text. */
const LANGUAGES = [
  language(/\.(pyi?|rb|(ba|z)?sh)$/, (code) => `#${code}`, [
    /(?<code>@(?:typing\.)?no_type_check\b)/,
    HASH_COMMENT,
    /"""[\s\S]*?"""|'''[\s\S]*?'''/,
    QUOTED,
  ]),
  language(/\.rs$/, (code) => `${code.slice(0, code.indexOf('['))}[cfg_attr(any(), cold)]`, [
    /(?<code>#!?\[(?:cfg_attr\([^\]]*?)?(?:allow|expect|coverage|rustfmt::skip|cfg\(not\((?:clippy|tarpaulin\w*)\))[^\]]*\])/,
    SLASH_COMMENT,
    /\br#+"[\s\S]*?"#+|\br"[^"]*"|"(?:[^"\\]|\\[\s\S])*"|'\\?.'/,
  ]),
  language(/./, (code) => code.replace('*', '-'), [
    /(?<code>declare module ['"]\*['"];?(?!\s*\{))/,
    SLASH_COMMENT,
    /`(?:[^`\\]|\\[\s\S])*`/,
    QUOTED,
    REGULAR_EXPRESSION,
  ]),
];

/** Lines that turn a check on for their file. Removing one suppresses all that it would find. */
const ENFORCEMENT = /^(#!\[(deny|forbid|warn)\(.*\)\]|\/\/ *@ts-check|# *(pyright|mypy): *strict)[ \t]*(?=\r?$)/gm;

interface Versions {
  path: string;
  before: string;
  after: string;
}

/** A comment or a piece of code that quiets a tool. `inert` is what it would be if the tool did not know it. */
export interface Suppression {
  text: string;
  inert: string;
  start: number;
  line: string;
}

/**
 * For each file, the suppressions that it has gained. They are counted over all the files together, so code that moves
 * to another file takes its old suppressions along.
 */
export function newSuppressions(files: readonly Versions[]): Suppression[][] {
  const old = files.flatMap(({ path, before }) => suppressionsIn(path, before));
  const [oldLines, oldTexts] = [tally(old.map(({ line }) => line)), tally(old.map(({ text }) => text))];
  // Untouched lines claim theirs first, so that of two equal comments it is the new one that is left.
  return files
    .map(({ path, after }) =>
      suppressionsIn(path, after).filter(({ line, text }) => !(take(oldLines, line) && take(oldTexts, text))),
    )
    .map((unclaimed) => unclaimed.filter(({ text }) => !take(oldTexts, text)));
}

export function withInert(source: string, suppressions: readonly Suppression[]): string {
  return suppressions.reduceRight(
    (result, { start, text, inert }) => result.slice(0, start) + inert + result.slice(start + text.length),
    source,
  );
}

/** `current` with the lines back that turned a check on in `original`. */
export function withOldEnforcement(current: string, original: string): string {
  const lifted = (original.match(ENFORCEMENT) ?? []).filter((line) => current && !current.includes(line));
  return current.replace(/^(#!\/.*\n)?/, (shebang) => shebang + lifted.map((line) => `${line}\n`).join(''));
}

function suppressionsIn(path: string, source: string): Suppression[] {
  const { tokens, inertCode } = LANGUAGES.find(({ files }) => files.test(path)) as (typeof LANGUAGES)[number];
  return [...source.matchAll(tokens)].flatMap(({ 0: token, index: start, groups = {} }) => {
    if (!groups.code && !groups.comment) return [];
    const text = token.trimEnd();
    const inert = groups.code ? inertCode(text) : text.replace(DIRECTIVE, (words) => 'x'.repeat(words.length));
    if (inert === text) return [];
    const lineEnd = source.indexOf('\n', start + text.length) + 1 || source.length;
    return { text, inert, start, line: source.slice(source.lastIndexOf('\n', start) + 1, lineEnd).trim() };
  });
}

function language(files: RegExp, inertCode: (code: string) => string, tokens: RegExp[]) {
  return { files, inertCode, tokens: new RegExp(tokens.map(({ source }) => source).join('|'), 'g') };
}
