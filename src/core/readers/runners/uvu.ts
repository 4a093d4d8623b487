import { failureFromStack } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { failedCases, numberAfter } from '../report.ts';

/** It stops after the first suite with a failure, and its total leaves out skipped tests. */
export const readUvu = framedReader({
  runner: 'uvu',
  opens: /[•✘] (?: {2}\(\d+ \/ \d+\)$|Exiting early)/,
  reopens: true,
  closes: (line, next) => /^ {2}Skipped: {3}\d+$/.test(line) && next.startsWith('  Duration: '),
  read(body) {
    const failures = headedBlocks(body, /^ {3}FAIL {2}(?: ?(.*?) +)?"(.*)"$/, /^ {2}Total: /).map(
      ([[, suite, title = ''], block]) => failureFromStack(suite ? `${suite} > ${title}` : title, block),
    );
    return { cases: failedCases(failures), failures, partial: failures.length > 0 };
  },
  count(body) {
    const count = (word: string) => numberAfter(body.slice(-3).join(), word);
    return {
      passed: count('Passed'),
      failed: Math.max(0, count('Total') - count('Passed')),
      skipped: count('Skipped'),
    };
  },
});
