import { placeIn, placeInTest, toMessage } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks } from '../lines.ts';
import { countsOf, failedCases, numberBefore, type TestCase } from '../report.ts';

const TOTALS = /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;

/** Minitest, and the runner of Rails, which is built on it. */
export const readMinitest = framedReader({
  runner: 'minitest',
  opens: /^# Running:$/,
  closes: (line) => TOTALS.test(line),
  read(body) {
    const ticks = body.flatMap((line): TestCase[] => {
      const [, name, mark] = /^(\S.*) = [\d.]+ s = ([.S])$/.exec(line) ?? [];
      return name ? [{ name, status: mark === 'S' ? 'skipped' : 'passed' }] : [];
    });
    const failures = headedBlocks(body, /^(?: +\d+\) )?(Failure|Error|Skipped):$/, /^\d+ runs, |^(?:bin\/)?rails test /)
      .filter(([[, kind], [title]]) => kind !== 'Skipped' && title?.includes('#'))
      .map(([, [title = '', ...told]]) => {
        const [, name = title, place = ''] = /^(.*?)(?: \[([^[\]]+:\d+)\])?:$/.exec(title) ?? [];
        const frames = told.flatMap((line) => /^ +(\S+:\d+):in /.exec(line)?.[1] ?? []);
        const message = toMessage(told.filter((line) => !/^ +\S+:\d+:in /.test(line)));
        return { name, message, ...placeInTest([place, ...frames].map(placeIn)) };
      });
    return { cases: [...ticks, ...failedCases(failures)], failures };
  },
  count(body) {
    const count = (...words: string[]) => numberBefore(body.at(-1) ?? '', ...words);
    return countsOf(count('runs', 'tests'), count('failures', 'errors'), count('skips'));
  },
});
