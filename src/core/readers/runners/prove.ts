import { toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, type TestRun } from '../report.ts';

const FILE = /^(?:\[[\d:]+\] )?\S+ \.{2,}(?: |$)/;

/** Perl's harness, which runs TAP programs and sums them up. */
export function readProve(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  for (const [index, line] of lines.entries()) {
    if (FILE.test(line)) run ??= newRun('prove', index);
    if (!run) continue;
    const [, file, failed] = /^(\S+) +\(Wstat: .* Failed: (\d+)\)$/.exec(line) ?? [];
    if (file) {
      const why = blockAfter(lines, index, (next) => !next.startsWith(' '), 10);
      run.failed += Number(failed);
      if (!why[0]?.includes('TODO passed')) run.failures.push({ name: file, message: toMessage(why), file });
    }
    const tests = /^Files=\d+, Tests=(\d+),/.exec(line)?.[1];
    const result = tests && /^Result: (\w+)$/.exec(lines[index + 1] ?? '')?.[1];
    if (!result) continue;
    const partial = result === 'FAIL' && run.failed === 0;
    runs.push({ ...run, passed: Math.max(0, Number(tests) - run.failed), partial, end: index + 1 });
    run = undefined;
  }
  return runs;
}
