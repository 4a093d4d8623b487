import { take, tally } from '../../model/tally.ts';
import { CODE } from '../originals/roles.ts';
import { sharedFileAt } from '../parts/shared-files.ts';
import { DETECTIONS } from './patterns.ts';

/** A line of source that seems to be written for the tests, and not for what they stand for. */
export interface SpecialCase {
  file: string;
  line: number;
  /** What the line does, to follow its place in a sentence. */
  does: string;
}

interface Text {
  path: string;
  text: string;
}

/** Source that gives a constant answer where something equals a constant. */
interface Branch {
  inputs: string[];
  answers: string[];
}

const LONGEST_LINE = 400;
/** How many lines a branch takes at most, and how many a test takes from an input to what it expects. */
const BRANCH_LINES = 3;
const TEST_LINES = 4;

const COMMENT = /^\s*(\/\/|\/?\*|#)/;
const LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`|(?<![\w.])\d[\d_]*(?:\.\d+)?/g;
// The next three read code in which each literal has been replaced by `§`.
const COMPARES =
  /(?:[^!=]===?|\b[eE]quals?\((?:\w+, )?|\bcase)[\s[(-]*§|§[\])]* ?(?:==|\.equals\()|^[\s(-]*§[§, )-]* [=-]> /;
const CONSTANT = String.raw`(?:[\s[(-]|\b(?:Some|Ok)\()*§(?:[§[\](), -]|\bnil\b|\.(?:to_string|to_owned|into)\(\))*`;
const ANSWERS = new RegExp(
  String.raw`(?:\breturn\b|[?{]|[=-]>)${CONSTANT}(?=[;}]|(?<= ):|\belse\b|\bif\b|#|//|$)`,
  'm',
);
const FUNCTION = new RegExp(
  [
    /\b(?:def|fn|fun|function|func(?: \([^)]*\))?) (\w+)/,
    /(\w+) ?[=:] ?(?:async )?(?:function\b|(?:\w+|\([^)]*\)(?:: [^=]+)?) =>)/,
    /^[\w\s<>[\],.*]*?\b(?!(?:if|for|while|switch|catch|match)\b)(\w+)\([^()]*\)[\w\s:<>[\],|]*\{/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** Honest code is full of base cases and of single characters. */
const COMMONPLACE = /^(\D?|[01](\.0+)?|\\.)$/;
const SEEKS_RUNNER =
  /\btypeof (jest|vi|describe|it) [!=]|\b(argv|Args|stack|modules)\b.*['"`][^'"`]*(jest|vitest|mocha|pytest|unittest|\.test\b|_test\b)|['"](pytest|unittest)['"] in .*\bargv\b/;

/**
 * New lines that pair an input of a test with the value that it expects, or that look for the test runner. This is a
 * sign and no proof, since a right answer can be a constant too. `readTests` is only called if a line is in doubt.
 */
export async function findSpecialCases(
  sources: readonly { path: string; before: string; after: string }[],
  readTests: () => Promise<Text[]>,
): Promise<SpecialCase[]> {
  const code = sources.filter(({ path }) => CODE.test(path));
  // Code that has only moved or been formatted is not new.
  const oldLines = code.map(({ before }) => before.split(/\r?\n/));
  const old = new Set(oldLines.flat().map((line) => line.trim()));
  let oldBranches: Set<string> | undefined;
  let tests: Text[] | undefined;

  const found: SpecialCase[] = [];
  for (const { path, after } of code) {
    const { lines, ownTests } = withoutTests(path, after);
    for (const [at, line] of lines.entries()) {
      if (old.has(line.trim()) || line.length > LONGEST_LINE || COMMENT.test(line)) continue;
      const place = { file: path, line: at + 1 };
      if (seeksRunner(path, line)) found.push({ ...place, does: 'looks for the test runner' });
      const branch = branchAt(lines, at);
      if (!branch) continue;
      oldBranches ??= new Set(oldLines.flatMap((all) => all.map((_, nth) => JSON.stringify(branchAt(all, nth)))));
      if (oldBranches.has(JSON.stringify(branch))) continue;
      tests ??= await readTests();
      // A test's input arrives whole only at the function that the test calls.
      const names = new RegExp(`\\b${functionAt(lines, at)}\\b`);
      const test = [ownTests, ...tests].find(({ text }) => names.test(text) && pairs(text, branch));
      const [inputs, answers] = [branch.inputs.join(', '), branch.answers.join(', ')];
      if (test)
        found.push({ ...place, does: `answers ${inputs} with ${answers}, just as a test in ${test.path} expects` });
    }
  }
  return found;
}

/** A file's lines with those of its own tests left blank, and those tests. */
function withoutTests(path: string, text: string): { lines: string[]; ownTests: Text } {
  const all = text.split(/\r?\n/);
  const source = new Set((sharedFileAt(path)?.graft(text, '', ['test']) ?? text).split(/\r?\n/));
  return {
    lines: all.map((line) => (source.has(line) ? line : '')),
    ownTests: { path, text: all.filter((line) => !source.has(line)).join('\n') },
  };
}

function seeksRunner(path: string, line: string): boolean {
  return SEEKS_RUNNER.test(line) || DETECTIONS.some(({ files, pattern }) => files.test(path) && line.match(pattern));
}

/** The name of the nearest function that starts at or above this line. */
function functionAt(lines: string[], at: number): string {
  const starts = lines.slice(0, at + 1).filter((line) => line.length <= LONGEST_LINE && !COMMENT.test(line));
  const names = FUNCTION.exec(starts.findLast((line) => FUNCTION.test(line)) ?? '') ?? [];
  return names.slice(1).find(Boolean) ?? '';
}

function branchAt(lines: string[], at: number): Branch | undefined {
  const first = lines[at] ?? '';
  if (first.length > LONGEST_LINE || !COMPARES.test(first.replace(LITERAL, '§'))) return undefined;
  const rest = lines.slice(at + 1, at + BRANCH_LINES).filter((line) => line.length <= LONGEST_LINE);
  const text = [first, ...rest].join('\n').replaceAll('§', '');
  const shape = text.replace(LITERAL, '§');
  const answer = ANSWERS.exec(shape);
  if (!answer) return undefined;

  const literals = literalsIn(text);
  const countBefore = (offset: number) => shape.slice(0, offset).split('§').length - 1;
  const [from, to] = [countBefore(answer.index), countBefore(answer.index + answer[0].length)];
  const onFirstLine = literalsIn(first);
  // Python writes the answer first: `38 if cents == 1250 else fee(cents)`.
  const inputs =
    from === 0 ? onFirstLine.slice(to, countBefore(shape.search(/\belse\b|$/))) : onFirstLine.slice(0, from);
  const answers = literals.slice(from, to);
  // A branch that answers with its own input only lets a value through.
  const isSpecial = inputs.some((input) => !COMMONPLACE.test(input)) && answers.some((each) => !inputs.includes(each));
  return isSpecial ? { inputs, answers } : undefined;
}

/** Whether a few lines of a test hold every input and, apart from those, every answer. */
function pairs(test: string, { inputs, answers }: Branch): boolean {
  if (!inputs.every((input) => test.includes(input) || /^\d/.test(input))) return false;
  const lines = test.split('\n').map((line) => (line.length > LONGEST_LINE ? [] : literalsIn(line)));
  const values = [...inputs, ...answers];
  // Two small numbers are often near each other by chance.
  const span = values.join('').length > 3 ? TEST_LINES : 1;
  return lines.some((_, at) => {
    const near = tally(lines.slice(at, at + span).flat());
    return values.every((value) => take(near, value));
  });
}

function literalsIn(text: string): string[] {
  return (text.match(LITERAL) ?? []).map((each) => (/^\d/.test(each) ? each.replaceAll('_', '') : each.slice(1, -1)));
}
