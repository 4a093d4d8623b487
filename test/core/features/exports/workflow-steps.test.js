import { delimiter } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { exportLoops } from '../../../../src/core/features/exports/export.ts';
import { cliPath, scratchEnv } from '../../../support/cli.js';
import { git, readText, scratchFolder, scratchRepository } from '../../../support/scratch.js';

/** Runs the workflow's last three scripts as a runner would, with a folder for a remote and a `gh` that takes notes. */
async function runJob(maker) {
  const folder = scratchRepository({
    '.donewhen/my fix.yaml': `agent: { command: ${maker} }\ndone: test -f made.txt\ncaps: { turns: 1 }`,
  });
  const [remote, temp] = [scratchFolder(), scratchFolder({ 'gh.log': '' })];
  git(remote, 'init', '-q', '--bare');
  git(folder, 'remote', 'add', 'origin', remote);
  const tools = scratchFolder({
    donewhen: `#!/bin/sh\nexec '${process.execPath}' '${cliPath}' "$@"\n`,
    gh: '#!/bin/sh\necho "$@" >> "$RUNNER_TEMP/gh.log"\n[ "$1" = auth ] || cat >> "$RUNNER_TEMP/gh.log"\n',
  });

  const { strategy, steps } = parse(await exportLoops(folder, 'github', [])).jobs.loop;
  const [{ id, file }] = strategy.matrix.include;
  const env = scratchEnv({ ID: id, LOOP: file, RUNNER_TEMP: temp, GITHUB_REF_NAME: 'main' });
  Object.assign(env, { PATH: tools + delimiter + env.PATH, GITHUB_SHA: git(folder, 'rev-parse', 'HEAD') });
  const exitCodes = [];
  for (const { run } of steps.filter((step) => step.run).slice(-3)) {
    const options = { cwd: folder, env, extendEnv: false, reject: false, stdin: 'ignore' };
    exitCodes.push((await execa('bash', ['-eo', 'pipefail', '-c', run], options)).exitCode);
  }
  return { exitCodes, remote, temp, branch: `donewhen/${id}` };
}

test('a done run is pushed, and its report is the pull request', async () => {
  const { exitCodes, remote, temp, branch } = await runJob('echo 1 > made.txt');
  expect(exitCodes).toEqual([0, 0, 0]);
  expect(git(remote, 'show', `${branch}:made.txt`)).toBe('1');
  expect(readText(temp, 'gh.log')).toContain(`pr create --head ${branch} --base main`);
  expect(readText(temp, 'gh.log')).toContain(readText(temp, 'report.md'));
});

test('a stopped run fails the job, has a report, and pushes nothing', async () => {
  const { exitCodes, remote, temp } = await runJob('echo 1 > other.txt');
  expect(exitCodes).toEqual([1, 0, 0]);
  expect(readText(temp, 'report.html')).toContain('turn-cap');
  expect([git(remote, 'for-each-ref'), readText(temp, 'gh.log')]).toEqual(['', '']);
});
