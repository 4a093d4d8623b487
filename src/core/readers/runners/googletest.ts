import type { Failure } from '../../model/check.ts';
import { placeIn, toMessage } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { countCases, numberBefore, type TestCase, type TestStatus } from '../report.ts';

const RESULT = /\[ +(OK|FAILED|SKIPPED) +\] ([^\s,]+).* \(\d+ ms\)$|^\[ (DISABLED) \] (\S+)$/;
const STATUS: Record<string, TestStatus> = { OK: 'passed', FAILED: 'failed' };

export const readGoogleTest = framedReader({
  runner: 'googletest',
  opens: /^\[={10}\] Running \d+ tests? from /,
  closes: (line) => /^\[ {2}PASSED {2}\] \d+ tests?\.$/.test(line),
  read,
  count: (body) => ({ ...countCases(read(body).cases), passed: numberBefore(body.at(-1) ?? '', 'tests?') }),
});

function read(body: string[]) {
  const found = { cases: [] as TestCase[], failures: [] as Failure[] };
  let from = 0;
  for (const [index, line] of body.entries()) {
    if (line.startsWith('[ RUN      ] ')) from = index + 1;
    const [, verdict = '', ran, , disabled] = RESULT.exec(line) ?? [];
    const name = ran ?? disabled?.replaceAll('DISABLED_', '');
    if (!name) continue;
    found.cases.push({ name, status: STATUS[verdict] ?? 'skipped' });
    if (verdict === 'FAILED') found.failures.push(toFailure(name, body.slice(from, index)));
    from = index + 1;
  }
  return found;
}

function toFailure(name: string, printed: string[]): Failure {
  const first = printed.findIndex((line) => line.endsWith(': Failure'));
  const place = placeIn(printed[first]?.replace(/: Failure$/, '') ?? '');
  return { name, message: toMessage(printed.slice(first + 1)), ...place };
}
