import { type Place, placeInTest, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, type TestRun, type TestStatus } from '../report.ts';

const RULE = /^(?:={70}|-{70})$/;
const TEST = /^(\w+) \(([\w.]+)\)/;
const ENDING = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped\b.*|expected failure|unexpected success)$/;

/** Python's unittest, and Django's runner, which is built on it. */
export function readUnittest(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let from = 0;
  for (const [index, line] of lines.entries()) {
    const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1];
    const verdict = ran && lines.slice(index + 1, index + 4).find((next) => /^(?:OK|FAILED|NO TESTS RAN)\b/.test(next));
    if (!verdict) continue;
    const count = (word: string) => Number(new RegExp(`(?:\\(|, )${word}=(\\d+)`).exec(verdict)?.[1] ?? 0);
    const run = { ...newRun('unittest', index), end: index + 2 };
    const { unloaded, extra } = readBody(lines, from, run);
    run.failed = Math.max(0, count('failures') + count('errors') + count('unexpected successes') - extra - unloaded);
    run.skipped = count('skipped') + count('expected failures');
    run.passed = Math.max(0, Number(ran) - unloaded - run.failed - run.skipped);
    runs.push(run);
    from = run.end + 1;
  }
  return runs;
}

/** `extra` counts the errors that are not one to a test: further subtests, and class or module fixtures. */
function readBody(lines: string[], from: number, run: TestRun) {
  const statuses = new Map<string, TestStatus>();
  const reported = new Set<string>();
  const counts = { unloaded: 0, extra: 0 };
  let running: string | undefined;
  for (let index = from; index < run.end; index++) {
    const line = lines[index] ?? '';
    const isFailure = RULE.test(lines[index - 1] ?? '') && /^(?:FAIL|ERROR): /.test(line);
    const name = nameIn(isFailure ? line.slice(line.indexOf(' ') + 1) : line);
    if (name) run.start = Math.min(run.start, index);
    if (name && isFailure) {
      run.failures.push({ name, ...readTraceback(lines, index) });
      const isFixture = /\.(?:setUp|tearDown)(?:Class|Module)$/.test(name);
      if (name.includes('_FailedTest')) counts.unloaded++;
      else if (isFixture || reported.has(name)) counts.extra++;
      else statuses.set(name, 'failed');
      run.partial ||= isFixture || counts.unloaded > 0;
      reported.add(name);
      continue;
    }
    running = name ?? running;
    const ending = running && ENDING.exec(line)?.[1];
    if (!running || !ending) continue;
    if (ending === 'ok' || /^(?:skipped|expected)/.test(ending))
      statuses.set(running, ending === 'ok' ? 'passed' : 'skipped');
    running = undefined;
  }
  run.cases = [...statuses].map(([name, status]) => ({ name, status }));
  return counts;
}

/** Python 3.11 and later repeat the method in the brackets. */
function nameIn(text: string): string | undefined {
  const [, method, owner] = TEST.exec(text) ?? [];
  return owner && (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`);
}

function readTraceback(lines: string[], heading: number) {
  const rule = heading + (RULE.test(lines[heading + 1] ?? '') ? 1 : 2);
  const block = blockAfter(lines, rule, (line) => RULE.test(line));
  const places = block.flatMap((line): Place[] => {
    const [, file, number] = /^ +File "([^"]+)", line (\d+)/.exec(line) ?? [];
    return file ? [{ file, line: Number(number) }] : [];
  });
  const lastFrame = block.findLastIndex((line) => line.startsWith('  File "'));
  const error = block.findIndex((line, index) => index > lastFrame && /^\S/.test(line));
  return { message: toMessage(block.slice(Math.max(0, error))), ...placeInTest(places) };
}
