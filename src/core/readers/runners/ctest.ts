import { toMessage } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { countCases, numberBefore, type TestStatus } from '../report.ts';

const RESULT = /^ *(?:\d+\/\d+ )?Test +#\d+: (\S.*?) \.*(?: {3}|\*{3})(\w.*?)(?<! ) +[\d.]+ sec$/;
const TOTALS = /^(?:\d+% tests passed\b.* out of \d+|No tests were found!!!)$/;

/** Its totals count a skipped test as passed, so passes and skips come from the line that each test has. */
export const readCtest = framedReader({
  runner: 'ctest',
  opens: /^Test project (?:\/|[A-Za-z]:)/,
  closes: (line) => TOTALS.test(line),
  read,
  count: (body) => ({ ...countCases(read(body).cases), failed: numberBefore(body.at(-1) ?? '', 'tests failed') }),
});

function read(body: string[]) {
  // By name, so that a repeat replaces the try before it.
  const tries = headedBlocks(body, RESULT, /^ +Start +\d+: |^\d+% tests passed/).map(
    ([[, name = '', verdict = ''], block]) => [name, { name, verdict, block }] as const,
  );
  const results = [...new Map(tries).values()];
  return {
    cases: results.map(({ name, verdict }) => ({ name, status: toStatus(verdict) })),
    failures: results
      .filter(({ verdict }) => toStatus(verdict) === 'failed')
      .map(({ name, verdict, block }) => ({ name, message: toMessage(block) || verdict })),
  };
}

function toStatus(verdict: string): TestStatus {
  return verdict === 'Passed' ? 'passed' : /^Skipped|\(Disabled\)/.test(verdict) ? 'skipped' : 'failed';
}
