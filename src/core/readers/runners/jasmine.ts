import { failureFromStack } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { countsOf, failedCases, numberBefore } from '../report.ts';

export const readJasmine = framedReader({
  runner: 'jasmine',
  opens: /^Started$/,
  reopens: true,
  closes: (line, next) =>
    /^(?:\d+ specs?, \d+ failures?|No specs found$)/.test(line) && next.startsWith('Finished in '),
  read(body) {
    const pending = body.lastIndexOf('Pending:');
    const listed = pending < 0 ? body : body.slice(0, pending);
    const failures = headedBlocks(listed, /^(?:\d+\)|(Suite error:)) (.+)$/, /^\d+ specs?, /)
      .filter(([, block]) => block[0] === '  Message:')
      .map(([[, suite, name = ''], block]) => {
        const told = block.filter((line) => !/^ +(?:Message:|Stack:|at <Jasmine>)$/.test(line));
        return { isTest: !suite, failure: failureFromStack(name, told) };
      });
    return {
      cases: failedCases(failures.flatMap(({ isTest, failure }) => (isTest ? failure : []))),
      failures: failures.map(({ failure }) => failure),
      partial: failures.some(({ isTest }) => !isTest),
    };
  },
  count(body) {
    const count = (word: string) => numberBefore(body.at(-1) ?? '', word);
    // Where some specs are focused or filtered out, "Ran 2 of 5 specs" comes first.
    const found = Number(/^Ran \d+ of (\d{1,9}) specs?$/.exec(body.at(-2) ?? '')?.[1] ?? count('specs?'));
    const failed = Math.max(0, count('failures?') - body.filter((line) => line.startsWith('Suite error: ')).length);
    return countsOf(found, failed, count('pending') + Math.max(0, found - count('specs?')));
  },
});
