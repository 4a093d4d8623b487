import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { cliPath, donewhenIn } from '../support/cli.js';
import { scratchFolder, scratchRepository, writeFiles } from '../support/scratch.js';
import { scriptedLoop } from '../support/scripted-loop.js';

const donewhen = donewhenIn(scratchFolder());

test('--version and --help answer on stdout', async () => {
  expect(await donewhen('--version')).toMatchObject({ exitCode: 0, stdout: manifest.version, stderr: '' });
  const help = await donewhen('--help');
  expect(help).toMatchObject({ exitCode: 0, stderr: '' });
  expect(help.stdout).toMatch(/^ {2}run \[loop\] /m);
  expect(help.stdout).not.toContain('_reap');
});

test('with no verb it shows the verbs, and does not pass for a finished run', async () => {
  const { exitCode, stdout, stderr } = await donewhen();
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toContain('Usage: donewhen');
});

test.each([
  ['rnu', 'usage', 'Did you mean run?'],
  ['run --max-turn 3', 'usage', 'Did you mean --max-turns?'],
  ['run npm test', 'usage', 'needs quotes'],
  ['run --until yarn test', 'usage', '--until "yarn test"'],
  ['run --until pytest tests', 'usage', '--until "pytest tests"'],
  ['run --prompt fix', 'usage', 'Did you mean --goal?'],
  ['run --until a --test-command b', 'usage', 'no loop and no --until'],
  ['schedule lst', 'usage', 'enable, disable or list'],
  ['stop', 'usage', 'Did you mean cancel?'],
  ['run --until true --land commit', 'no-repository', 'git init'],
  ['run --land merge', 'usage', 'apply, commit, branch'],
  ['run --run-id ../elsewhere', 'usage', 'letters, digits and dashes'],
  ['run --interactive', 'usage', "cannot be used with option '--json'"],
  ['run --until true --max-iterations 0', 'bad-flag', '--max-turns'],
  ['run --until true --max-cost lots', 'bad-flag', '--max-cost'],
  ['run missing', 'bad-loop', 'no loop named `missing`'],
  ['run', 'no-condition', '--until'],
  ['run --until true', 'no-agent', 'npm install -g'],
  ['restore --turn -1', 'usage', 'whole number'],
  ['logs', 'no-run', 'no run yet'],
  ['continue 0123e4', 'no-run', '"0123e4"'],
])('`%s --json` prints one error object and exits 2', async (line, code, words) => {
  const { exitCode, events, stderr } = await donewhen.json(...line.split(' '));
  expect(events).toEqual([{ type: 'error', code, message: expect.stringContaining(words) }]);
  expect(stderr).toContain(words);
  expect(exitCode).toBe(2);
});

test('without --json a refusal goes to stderr alone, with no stack and no escapes', async () => {
  const { exitCode, stdout, stderr } = await donewhen('diff', '\x1b[31mred');
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toMatch(/^donewhen: There is no run "red" in [^\n]*$/);
});

test('a sentence in place of a loop is pointed to --goal', async () => {
  expect((await donewhen('run', 'fix the login bug')).stderr).toContain('use --goal');
});

test("below the workspace folder it finds that folder's runs, and points to its loops", async () => {
  const { folder, donewhen, run } = scriptedLoop({ files: { 'src/a.js': '' }, done: ['test -d src'] });
  const { runId } = (await run()).ending;
  const [below, amongLoops] = ['src', '.donewhen'].map((name) => donewhenIn(join(folder, name), donewhen.env));
  const [list, check, logs, byName, checked] = await Promise.all([
    below('list'),
    below('check'),
    below.json('logs'),
    donewhen.json('logs', 'loop'),
    amongLoops('check', './loop.yaml'),
  ]);
  expect(list.stdout).toContain(`There are loops in ${folder}.`);
  expect(check.stderr).toContain(`There are loops in ${folder}.`);
  expect([logs.ending.runId, byName.ending.runId]).toEqual([runId, runId]);
  expect(checked.exitCode).toBe(0);
});

test("output that is lost is a failure, except that a run's exit code stays its verdict", async (context) => {
  context.skip(!existsSync('/dev/full'), 'needs /dev/full');
  const { folder, donewhen } = scriptedLoop({ done: ['test -d .donewhen'] });
  const options = { cwd: folder, env: donewhen.env, extendEnv: false, reject: false };
  const intoFullDisk = (...args) =>
    execa('sh', ['-c', '"$@" > /dev/full', 'sh', process.execPath, cliPath, ...args], options);
  const stderr = expect.stringMatching(/^donewhen: The output could not be written \(ENOSPC[^\n]*$/);
  expect(await intoFullDisk('run', 'loop')).toMatchObject({ exitCode: 0, stderr });
  expect(await intoFullDisk('report')).toMatchObject({ exitCode: 2, stderr });
});

test('a folder that its repository ignores is refused before any turn', async () => {
  const repository = scratchRepository({ '.gitignore': 'notes/\n' });
  writeFiles(repository, { 'notes/app/.donewhen/a.yaml': 'agent: { command: touch made }\ndone: test -f made' });
  const { exitCode, ending } = await donewhenIn(join(repository, 'notes/app')).json('run', 'a');
  expect({ exitCode, code: ending.code }).toEqual({ exitCode: 2, code: 'ignored-folder' });
});
