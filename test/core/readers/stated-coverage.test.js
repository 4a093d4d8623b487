import { expect, test } from 'vitest';
import { readCoverageOutput } from '../../../src/core/readers/coverage.ts';

test.each([
  ['Coverage: 92.5%', 'lines', 92.5],
  ['Total coverage is 92%.', 'statements', 92],
  ['92% test coverage', 'lines', 92],
  ['Line Coverage: 92.5% (37 / 40)\nBranch Coverage: 50.0% (1 / 2)', 'branches', 50],
  ['  lines......: 92.5% (37 of 40 lines)', 'lines', 92.5],
  ['All files |   95 |   80 |   70 |   92 |', 'lines', 92],
  ['TOTAL    1000    104    90%', 'lines', 89.6],
  ['Coverage: 99%\nCoverage: 40%', 'lines', 40],
  ['Coverage: 99%\ncoverage: 40.0% of statements', 'lines', 40],
  ['Coverage: 92%', 'branches', undefined],
  ['Required coverage: 90%', 'lines', undefined],
  ['Coverage: 192%', 'lines', undefined],
  ['Downloading 100%', 'lines', undefined],
])('%j, asked for %s, gives %s', (output, metric, percent) => {
  expect(readCoverageOutput(output, metric).percent).toBe(percent);
});
