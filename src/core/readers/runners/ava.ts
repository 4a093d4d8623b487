import { placeIn, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, numberBefore, type TestRun } from '../report.ts';

const TICK = /^ {2}(?:(✔)|(✘ \[fail\]:)|- \[(?:skip|todo)\]|✘ \[expected fail\]) (.*?)(?: \([\d.]+m?s\))?$/;
const TOTAL =
  /^ {2}\d+ (?:tests? (?:passed|failed|skipped|todo|remained)|known failure|uncaught exception|unhandled rej|hooks? failed)/;

export function readAva(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let from = 0;
  for (const [index, line] of lines.entries()) {
    if (line !== '  ─') continue;
    // Nx and Lerna drop blank lines from what they pass on.
    const above = lines[index + 1] ? index : index + 1;
    const totals = blockAfter(lines, above, (next) => !TOTAL.test(next), 8);
    if (totals.length === 0) continue;
    const count = (...words: string[]) => numberBefore(totals.join(), ...words);
    const run = { ...newRun('ava', index), end: above + totals.length };
    readBody(lines, from, run);
    run.failed = count('tests? failed');
    // A red run does not say how many passed.
    run.passed = count('tests? passed') || run.cases.filter(({ status }) => status === 'passed').length;
    run.skipped = count('tests? skipped', 'tests? todo', 'known failures?');
    run.partial = count('uncaught', 'unhandled', 'hooks? failed', 'tests? remained') > 0;
    runs.push(run);
    from = run.end + 1;
  }
  return runs;
}

function readBody(lines: string[], from: number, run: TestRun): void {
  // A failing test's line goes on with its error, so only the heading of its details has the name alone.
  for (let index = from; index < run.end; index++) {
    const [, passed, failed, title] = TICK.exec(lines[index] as string) ?? [];
    if (title) run.start = Math.min(run.start, index);
    if (title && !failed) run.cases.push({ name: title, status: passed ? 'passed' : 'skipped' });
    if (index <= run.start || !/^ {2}\S+:\d+$/.test(lines[index] as string)) continue;
    const name = (lines[index - 1] || lines[index - 2])?.trim() ?? '';
    const block = blockAfter(lines, index, (line) => /^ {2}[›─]/.test(line), 40).filter(
      (line) => !/^ +\d+:/.test(line),
    );
    run.failures.push({ name, message: toMessage(block), ...placeIn(lines[index] as string) });
    if (!/^Uncaught exception|^Unhandled rejection| hook\b/.test(name)) run.cases.push({ name, status: 'failed' });
  }
}
