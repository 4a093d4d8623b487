import { placeIn, placeInTest, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { countsOf, newRun, numberBefore, type TestRun } from '../report.ts';

export function readRspec(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  for (const [index, line] of lines.entries()) {
    if (line === 'Failures:') run = newRun('rspec', index);
    const unloaded = /^An error occurred while loading (.+?)\.(?: - Did you mean\?)?$/.exec(line)?.[1];
    if (unloaded) run ??= newRun('rspec', index);
    const name = unloaded ?? /^ {2}\d+\) (.+)$/.exec(line)?.[1];
    if (run && name) {
      const block = blockAfter(lines, index, (next) => /^(?: {2}\d+\) |Finished in |An error occurred)/.test(next), 60);
      const frames = block.flatMap((frame) => /^ *# (\S+:\d+)/.exec(frame)?.[1] ?? []);
      const told = block.filter((next) => !/^ *# /.test(next));
      run.failures.push({ name, message: toMessage(told), ...placeInTest(frames.map(placeIn)) });
      if (!unloaded) run.cases.push({ name, status: 'failed' });
    }
    if (!/^\d+ examples?, \d+ failures?/.test(line)) continue;
    runs.push({
      ...(run ?? newRun('rspec', index)),
      ...countsOf(numberBefore(line, 'examples?'), numberBefore(line, 'failures?'), numberBefore(line, 'pending')),
      end: index,
      partial: line.includes('outside of examples'),
    });
    run = undefined;
  }
  return runs;
}
