import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { countsOf, failedCases, numberBefore, type TestCase } from '../report.ts';
import { goFailure } from './go.ts';

const LISTED = /^=== (FAIL|SKIP): (\S+) (\S*) ?(?:\(re-run \d+\) )?\(\S+\)$/;
const TOTALS = /^DONE (?:\d+ runs, )?\d+ tests?(?:, \d+ \w+)* in [\dhm.]+s$/;

/** It opens as `go test` does, in the formats that pass that output on, so that no test is counted twice. */
export const readGotestsum = framedReader({
  runner: 'gotestsum',
  opens: /^(?:[✓✖∅] {2}\S+(?: \(|$)|=== (?:RUN {3}|Skipped$|Failed$)|(?:ok {2}|FAIL|\? {3})\t)/,
  reopens: true,
  closes: (line) => TOTALS.test(line),
  read(body) {
    const listed = (verdict: string) => {
      const blocks = headedBlocks(body, LISTED, /^=== |^DONE /).filter(([match]) => match[1] === verdict);
      return [
        ...new Map(blocks.map(([[, , folder = '', test], block]) => [test ? `${folder} > ${test}` : folder, block])),
      ];
    };
    const failures = listed('FAIL').map(([name, block]) => goFailure(name, block));
    const skips = listed('SKIP').map(([name]): TestCase => ({ name, status: 'skipped' }));
    return {
      cases: [...failedCases(failures.filter(({ name }) => name.includes(' > '))), ...skips],
      failures,
      partial: body.some((line) => line.startsWith('panic: ') || line === '=== Errors'),
    };
  },
  count(body) {
    // After the first run's totals, `--rerun-fails` prints sums that count a failing test once for each try.
    if (/^DONE \d+ runs/.test(body.at(-1) ?? '')) return { ...countsOf(0, 0, 0), partial: true };
    const count = (word: string) => numberBefore(body.at(-1) ?? '', word);
    return countsOf(count('tests?'), count('failures?'), count('skipped'));
  },
});
