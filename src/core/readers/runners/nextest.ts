import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { numberBefore, type TestStatus } from '../report.ts';
import { rustFailure } from './cargo.ts';

const RESULT = /^ +(?:TRY \d+ )?(PASS|LEAK|FAIL|SKIP|TIMEOUT|ABORT|SIG[A-Z]+) \[[ \d.s]+\] (?:\([ \d/─]+\) )?(\S.*)$/;
const STATUS: Record<string, TestStatus> = { PASS: 'passed', LEAK: 'passed', SKIP: 'skipped' };

export const readNextest = framedReader({
  runner: 'nextest',
  opens: /^ +Starting \d+ tests? across \d+ binar/,
  closes: (line) => /^ +Summary \[[ \d.s]+\] \d+(?:\/\d+)? tests? run: /.test(line),
  read(body) {
    // By name, so that a retry replaces the try before it.
    const tries = headedBlocks(body, RESULT, /^─+$|^ +Cancell?ing /).map(([[, verdict = '', name = ''], block]) => {
      return [name, { name, status: STATUS[verdict] ?? 'failed', block }] as const;
    });
    const results = [...new Map(tries).values()];
    return {
      cases: results.map(({ name, status }) => ({ name, status })),
      failures: results.filter(({ status }) => status === 'failed').map(({ name, block }) => rustFailure(name, block)),
    };
  },
  count(body) {
    const totals = body.at(-1) ?? '';
    return {
      passed: numberBefore(totals, 'passed'),
      failed: numberBefore(totals, 'failed', 'timed out', 'exec failed'),
      skipped: numberBefore(totals, 'skipped'),
      partial: /\d\/\d+ tests? run/.test(totals),
    };
  },
});
