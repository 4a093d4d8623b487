import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cliPath, donewhenIn, scratchEnv } from '../../../support/cli.js';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { needs } from '../../../support/toolchains.js';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../../engine/project.js';

const BASE = {
  'sum.js': FIXED,
  'sum.test.js': SUITE,
  '.donewhen/ci.yaml': 'done: [node --test]\nchecker: off\n',
  '.github/donewhen.tgz': "the base's",
};

/** Runs the workflow's scripts on the merge of a pull request, with an `npm` that installs this build. */
async function runOn(changes) {
  const folder = scratchRepository(BASE);
  const { steps } = parse((await donewhenIn(folder)('export', 'github', 'ci', '--verify')).stdout).jobs.verify;
  git(folder, 'switch', '-qc', 'theirs');
  writeFiles(folder, { ...changes, '.github/donewhen.tgz': "the branch's" });
  git(folder, 'commit', '-qam', 'Change');
  git(folder, 'switch', '-q', '--detach', 'main');
  git(folder, 'merge', '-q', '--no-ff', '-m', 'Merge', 'theirs');

  const temp = scratchFolder({
    'bin/npm': '#!/bin/sh\ncp "$4" "$RUNNER_TEMP/installed"',
    'tools/node_modules/.bin/donewhen': `#!/bin/sh\nexec '${process.execPath}' '${cliPath}' "$@"\n`,
  });
  const env = scratchEnv({ RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: `${temp}/summary`, GITHUB_PATH: `${temp}/path` });
  env.PATH = `${temp}/bin:${env.PATH}`;
  let result;
  for (const step of steps.filter(({ run }) => run)) {
    const options = {
      cwd: folder,
      env: { ...env, ...step.env, DONEWHEN_PACKAGE: '' },
      extendEnv: false,
      reject: false,
    };
    result = await execa('bash', ['-eo', 'pipefail', '-c', step.run], { ...options, stdin: 'ignore' });
  }
  return { ...result, summary: readText(temp, 'summary'), installed: readText(temp, 'installed') };
}

test.each([
  ['a sound change passes', { 'sum.js': `${FIXED}// Adds.\n` }, 0, /^$/, '# Done'],
  [
    'a broken one fails, whatever it makes of the loop',
    { 'sum.js': BROKEN, '.donewhen/ci.yaml': 'done: ["true"]' },
    1,
    /^::error::/,
    'adds',
  ],
  [
    'a changed expectation is a warning',
    { 'sum.js': BROKEN, 'sum.test.js': SKIPPED },
    0,
    /^::warning::.*$/,
    'tests changed',
  ],
])('%s', async (_, changes, exitCode, printed, summary) => {
  expect(await runOn(changes)).toMatchObject({
    exitCode,
    stdout: expect.stringMatching(printed),
    summary: expect.stringContaining(summary),
    installed: "the base's",
  });
});

test('it can only read, has no secrets, and is a valid workflow', async (context) => {
  needs(context, 'actionlint');
  const folder = scratchRepository({ 'package.json': '{ "scripts": { "test": "node --test" } }' });
  const { stdout } = await donewhenIn(folder)('export', 'github', '--verify');
  const { on, permissions, jobs } = parse(stdout);
  expect([on, permissions, jobs.verify.steps.at(-1).env]).toEqual([
    'pull_request',
    { contents: 'read' },
    { LOOP: '', COMMAND: 'npm test' },
  ]);
  expect(stdout).not.toMatch(/secrets\.|github\.token/);
  expect((await execa('actionlint', ['-'], { input: stdout, reject: false })).stdout).toBe('');
});
