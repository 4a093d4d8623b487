import { failureFromStack } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { failedCases, numberBefore, type TestCase } from '../report.ts';

const TOTAL =
  /^ {2}\d+ (?:(failed|flaky|interrupted|skipped|did not run)$|passed \([\d.]+\w+\)$|errors? w\w+ not a part)/;
const TICK = /^ {2}(✓|ok|-) +\d+ (.* › .*?)(?: \(retry #\d+\))?(?: \([\d.]+m?s?\))?$/;
const FAILURE = /^ {2}\d+\) (.* › .*)$/;

export const readPlaywright = framedReader({
  runner: 'playwright',
  opens: /^Running \d+ tests? using \d+ workers?/,
  closes: (line, next) => isInTotals(line) && !isInTotals(next),
  read(body) {
    const ticks = body.flatMap((line): TestCase[] => {
      const [, mark, title] = TICK.exec(line) ?? [];
      return title ? [{ name: toName(title), status: mark === '-' ? 'skipped' : 'passed' }] : [];
    });
    const errors = headedBlocks(body, FAILURE, /^ {4}Retry #|^ {2}\d+ \w/);
    const byName = new Map(errors.map(([[, title = ''], block]) => [toName(title), block]));
    // A flaky test's error is printed too, so the totals say which tests failed.
    const failed = totalsOf(body).flatMap(([[, word], titles]) => (word === 'failed' ? titles.map(toName) : []));
    const failures = failed.map((name, index) => {
      // An error inside a step has the step in its title, and is found by its position.
      const block = byName.get(name) ?? errors[index]?.[1] ?? [];
      return failureFromStack(name, block, /^(?:\[.*?\] > )?(\S+)/.exec(name)?.[1]);
    });
    return { cases: [...ticks, ...failedCases(failures)], failures };
  },
  count(body) {
    const totals = totalsOf(body).map(([match]) => match.input);
    const count = (...words: string[]) => numberBefore(totals.join(), ...words);
    const notRun = count('interrupted', 'did not run');
    const partial = notRun + count('errors?') > 0;
    return { passed: count('passed', 'flaky'), failed: count('failed'), skipped: count('skipped') + notRun, partial };
  },
});

function isInTotals(line: string): boolean {
  return TOTAL.test(line) || /^ {4}(?:\[.*\] › )?\S+:\d+:\d+ › /.test(line);
}

/** Each count that ends the run, with the tests that are listed under it. */
function totalsOf(body: string[]) {
  return headedBlocks(body.slice(body.findLastIndex((line) => !isInTotals(line)) + 1), TOTAL, /^$/);
}

/** Without the line and column, which any edit above the test moves. */
function toName(title: string): string {
  return title
    .replace(/:\d+:\d+ › /, ' › ')
    .replace(/ ─+$/, '')
    .replaceAll(' › ', ' > ')
    .trim();
}
