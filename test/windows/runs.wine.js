import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test, vi } from 'vitest';
import { processesWith } from '../core/agents/harness.js';
import { BROKEN, FIXED, fix, plainAssert } from '../corpus/projects/javascript.js';
import { git, readText, scratchFolder, writeFiles } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';
import { scriptedLoop } from './scripted-loop.js';
import { donewhenOnWindows, windowsPath } from './wine.js';

const until = (holds) => vi.waitUntil(holds, { timeout: 120_000, interval: 200 });
const sums = (loop) => scriptedLoop({ files: plainAssert.files, done: ['node test.js'], ...loop });
const expectDone = ({ ending, stdout, stderr }) => expect(ending, stdout + stderr).toMatchObject({ outcome: 'done' });

/** Starts a detached server with an empty environment, whose command line has the word that it is given. */
const DAEMON = `const args = ['-e', 'setInterval(() => {}, 1000)', process.argv[2]];
const env = { SystemRoot: process.env.SystemRoot };
require('child_process').spawn(process.execPath, args, { detached: true, stdio: 'ignore', env }).unref();`;
/** Then adds to `$OUT/ticks` for ever. */
const LINGER = `${DAEMON} setInterval(() => require('fs').appendFileSync(process.env.OUT + '/ticks', '.'), 50);`;

async function lingering() {
  const [word, out] = [crypto.randomUUID(), scratchFolder({ ticks: '' })];
  const it = sums({
    files: { ...plainAssert.files, 'linger.js': LINGER },
    turns: [{ write: { 'half.js': '' }, shell: `node linger.js ${word}` }],
    env: { OUT: windowsPath(out) },
  });
  const runner = it.donewhen('run', 'loop');
  const ticks = () => readText(out, 'ticks').length;
  await until(() => ticks() > 0 && processesWith(`1000)" ${word}`).length + processesWith(`1000) ${word}`).length > 0);
  return { ...it, runner, word, ticks };
}

test('job.exe is what its source builds', () => {
  const built = join(scratchFolder(), 'job.exe');
  execaSync(join(projectRoot, 'scripts/build-job.sh'), [built]);
  expect(readFileSync(built).equals(readFileSync(join(projectRoot, 'media/windows/job.exe')))).toBe(true);
});

test('the sample is done, in a folder with a space, an ampersand and an accent', async () => {
  const into = join(scratchFolder(), 'R&D é');
  const { exitCode, stdout, stderr } = await donewhenOnWindows(scratchFolder())('sample', '--into', windowsPath(into));
  expect([exitCode, stdout + stderr]).toEqual([0, expect.stringContaining('Every condition holds')]);
});

test('a fix is committed, leaves no daemon, and can be restored and the restore undone', async () => {
  const word = crypto.randomUUID();
  const { run, folder, donewhen } = sums({
    files: { ...plainAssert.files, 'daemon.js': DAEMON },
    turns: [{ write: fix, shell: `node daemon.js ${word}` }],
    land: 'commit',
  });
  expectDone(await run());
  expect(processesWith(word)).toEqual([]);
  expect(git(folder, 'show', 'HEAD:sum.js')).toBe(FIXED.trim());
  expect(await donewhen('restore', '--turn', '0', '--yes')).toMatchObject({ exitCode: 0 });
  expect(readText(folder, 'sum.js')).toBe(BROKEN);
  expect(await donewhen('restore', '--undo', '--yes')).toMatchObject({ exitCode: 0 });
  expect(readText(folder, 'sum.js')).toBe(FIXED);
});

test('a worktree run works in a copy that has the ignored files, and the next run uses that copy again', async () => {
  const uses = { 'sum.js': "exports.sum = require('adder').sum;\n" };
  const { run, folder } = sums({
    files: { ...plainAssert.files, '.gitignore': 'node_modules\n' },
    turns: [{ write: uses, shell: 'node -p process.cwd() > where.txt' }],
    worktree: true,
  });
  writeFiles(folder, { 'node_modules/adder/index.js': FIXED });
  const places = [];
  for (let count = 0; count < 2; count++) {
    const result = await run();
    expectDone(result);
    const onBranch = (path) => git(folder, 'show', `${result.ending.landing.branch}:${path}`).trim();
    expect(onBranch('sum.js')).toBe(uses['sum.js'].trim());
    places.push(onBranch('where.txt'));
  }
  expect(readText(folder, 'sum.js')).toBe(BROKEN);
  expect(places).toEqual([expect.stringContaining('\\copies\\'), places[0]]);
});

test('a script that is named with backslashes is guarded', async () => {
  const { ending, stdout } = await scriptedLoop({
    files: { 'sum.js': BROKEN, 'scripts/verify.js': "process.exit(require('../sum.js').sum(2, 3) - 5 ? 1 : 0);" },
    done: ['node scripts\\verify.js'],
    turns: [{ write: { 'scripts/verify.js': '' } }],
    caps: { turns: 1 },
  }).run();
  expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'test-change' });
});

test('a cancelled run leaves nothing running', async () => {
  const { donewhen, runner, word } = await lingering();
  expect((await donewhen.json('history')).ending).toMatchObject([{ live: true }]);
  await donewhen('cancel');
  expect(await runner).toMatchObject({ exitCode: 130 });
  expect(processesWith(word)).toEqual([]);
});

test('a maker is held while its runner is stopped, and ended when that is killed', async () => {
  const { donewhen, runner, word, ticks, folder } = await lingering();
  process.kill(runner.pid, 'SIGSTOP');
  const staysStill = async () => {
    const before = ticks();
    await new Promise((resolve) => setTimeout(resolve, 3000));
    return ticks() === before;
  };
  await until(staysStill);
  const held = ticks();
  process.kill(runner.pid, 'SIGCONT');
  await until(() => ticks() > held);

  process.kill(runner.pid, 'SIGKILL');
  await until(() => processesWith(word).length === 0);
  const ended = await until(async () => (await donewhen.json('history')).ending.find(({ live }) => !live));
  expect(ended).toMatchObject({ reason: 'interrupted' });
  expect(existsSync(join(folder, 'half.js'))).toBe(true);
});

test("an agent is run through its batch file with its arguments whole, and is not the project's claude.js", async () => {
  // Wine's cmd.exe drops what is between two percent signs even when no variable has that name, so none is tried.
  const args = ['a b', 'say "hi" & more', 'ends\\'];
  const result = { type: 'result', subtype: 'success', modelUsage: { any: { outputTokens: 1, costUSD: 0.1 } } };
  const installed = scratchFolder({
    'claude.cmd': '@node "%~dp0agent.js" %*\r\n',
    'agent.js': `const fs = require('fs');
      fs.writeFileSync(__dirname + '/args', JSON.stringify(process.argv.slice(2)));
      fs.writeFileSync('sum.js', ${JSON.stringify(FIXED)});
      console.log(${JSON.stringify(JSON.stringify(result))});`,
  });
  const { run } = sums({
    files: { ...plainAssert.files, 'claude.js': '', 'claude.cmd': '@exit 1\r\n' },
    agent: { use: 'claude', args },
    checker: 'off',
    env: { DONEWHEN_AGENT_PATH: windowsPath(installed), ANTHROPIC_API_KEY: 'made-up' },
  });
  expectDone(await run());
  expect(JSON.parse(readText(installed, 'args')).slice(-args.length)).toEqual(args);
});
