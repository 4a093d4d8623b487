import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readText } from '../support/scratch.js';
import { needs } from '../support/toolchains.js';
import { projectRoot } from '../support/tools.js';

const WORKFLOW = '.github/workflows/test.yml';

test('the workflow covers three systems, and actionlint accepts it', async (context) => {
  needs(context, 'actionlint');
  const { os } = parse(readText(projectRoot, WORKFLOW)).jobs.test.strategy.matrix;
  expect(os).toEqual(['ubuntu-latest', 'macos-latest', 'windows-latest']);
  expect(await execa('actionlint', [WORKFLOW], { cwd: projectRoot, reject: false })).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
});
