import type { Failure } from '../../model/check.ts';
import { failureFromStack } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { numberBefore, type TestCase } from '../report.ts';

const TICK = /^\((pass|fail|skip|todo)\) (.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;

export const readBun = framedReader({
  runner: 'bun',
  opens: /^bun test v\d/,
  closes: (line) => /^Ran \d+ tests? across \d+ files?\./.test(line),
  read,
  count(body) {
    const totals = body.slice(-9).filter((line) => /^ +\d+ [a-z ]+$/.test(line));
    const count = (...words: string[]) => numberBefore(totals.join(), ...words);
    const failed = Math.max(0, count('fail') - count('errors?'));
    return { passed: count('pass'), failed, skipped: count('skip', 'todo', 'filtered out') };
  },
});

function read(body: string[]) {
  const found = { cases: [] as TestCase[], failures: [] as Failure[], partial: false };
  let [file, lastTick] = ['', 0];
  for (const [index, line] of body.entries()) {
    if (/^\d+ tests? (?:failed|skipped|todo):$/.test(line)) break;
    file = /^(?:::group::)?(\S+\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file;
    if (line === '# Unhandled error between tests') {
      found.failures.push(failureFromStack(file, errorBetween(body, index, index + 20), file));
      found.partial = true;
    }
    const [, mark, title] = TICK.exec(line) ?? [];
    if (!title) continue;
    const name = `${file} > ${title}`;
    found.cases.push({ name, status: mark === 'pass' ? 'passed' : mark === 'fail' ? 'failed' : 'skipped' });
    if (mark === 'fail') found.failures.push(failureFromStack(name, errorBetween(body, lastTick, index), file));
    lastTick = index;
  }
  return found;
}

/** Bun prints the source, then the error, and the test's name last. */
function errorBetween(lines: string[], from: number, to: number): string[] {
  const block = lines.slice(Math.max(from + 1, to - 60), to);
  const error = block.findIndex((line) => /^\w*error:/i.test(line));
  return block.slice(Math.max(0, error));
}
