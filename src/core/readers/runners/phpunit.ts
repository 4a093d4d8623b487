import { placeIn, placeInTest, toMessage } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { countsOf, failedCases, numberAfter, numberBefore } from '../report.ts';

const TOTALS = /^(?:OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+.*\.|No tests executed!)$/;
const FRAME = /^\S.*\.php:\d+$/;

export const readPhpunit = framedReader({
  runner: 'phpunit',
  opens: /^PHPUnit \d\S* (?:#\S+|by Sebastian Bergmann)/,
  // `--version` prints the same line.
  reopens: true,
  closes: (line) => TOTALS.test(line),
  read(body) {
    const failures = headedBlocks(failureSections(body), /^\d+\) (\S+::.+)$/, /^(?:--|[A-Z]+!)$/).map(
      ([[, title = ''], block]) => ({
        // The values of a data set follow its name.
        name: title.replace(/( with data set (?:#\d+|".*?")) \(.*$/, '$1'),
        message: toMessage(block.filter((line) => !FRAME.test(line))),
        ...placeInTest(block.filter((line) => FRAME.test(line) && !/[\\/]vendor[\\/]/.test(line)).map(placeIn)),
      }),
    );
    return { cases: failedCases(failures), failures };
  },
  count(body) {
    const totals = body.at(-1) ?? '';
    // Up to version 9, a class with no tests counts as one test that warns.
    const absent = body.filter((line) => line.startsWith('No tests found in class ')).length;
    const ran =
      numberAfter(totals, 'Tests') + numberBefore(totals, 'tests?') - (body.includes('WARNINGS!') ? absent : 0);
    return countsOf(ran, numberAfter(totals, 'Errors', 'Failures'), numberAfter(totals, 'Skipped', 'Incomplete'));
  },
});

/** Risky, skipped and deprecated tests are listed in the same way, under headings of their own. */
function failureSections(body: string[]): string[] {
  let isFailure = false;
  return body.filter((line) => {
    const kind = /^(?:There w(?:as|ere) \d+|\d+ tests? triggered) (.+):$/.exec(line)?.[1];
    if (kind) isFailure = /^(?:error|failure)s?$/.test(kind);
    return isFailure;
  });
}
