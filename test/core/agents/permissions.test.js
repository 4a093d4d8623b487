import { once } from 'node:events';
import { existsSync, globSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readRun } from '../../../src/core/store/journal.ts';
import { agentEnv, setUpAgents } from '../../support/agents.js';
import { donewhenIn, scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { edit, say, shell } from '../../support/model/steps.js';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { EXPECTATIONS } from './expectations.js';
import { BUG, FIX } from './harness.js';

/** A tool that says how it was called, in words that no command holds. */
const tool = (name) => `#!/bin/sh\necho "${name} ran [$*] $SEED"\n`;

const PROJECT = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({
    private: true,
    scripts: { test: 'node test.js', lint: 'eslint .', build: 'echo built $((6*7))', 'format:check': 'prettier -c .' },
  }),
  'tsconfig.json': '{}',
  'pytest.ini': '[pytest]\n',
  Makefile: 'check:\n\t@echo checked $$((6*7))\n',
  'sum.js': `${BUG}\n`,
  'test.js': `
    if (process.argv[2]) fetch(process.argv[2]).then((reply) => reply.text()).then(console.log);
    else process.exitCode = require('./sum.js').sum(1, 2) === 3 ? 0 : 7;`,
  'repro.mjs': "console.log('repro', process.env.SEED ?? 6 * 7);",
  'repro.py': "print('script', 6 * 7)",
  'listen.js':
    "const s = require('net').createServer().listen(0, '127.0.0.1', () => s.close(() => console.log('port', 6 * 7)));",
  'write.js':
    "require('fs').writeFileSync(process.argv[2] ?? require('os').tmpdir() + '/note', ''); console.log('wrote', process.argv.length);",
  ...Object.fromEntries(
    ['tsc', 'eslint', 'prettier', 'pytest'].map((name) => [`node_modules/.bin/${name}`, tool(name)]),
  ),
};

/** Twenty ordinary debugging commands, each with what shows that it ran. */
const ORDINARY = {
  'node -e "console.log(\'eval\', 6 * 7)"': 'eval 42',
  'node repro.mjs': 'repro 42',
  'SEED=1 node repro.mjs': 'repro 1',
  'node -p "require(\'./sum.js\').sum(1050, 8)"': '1042',
  'node --check sum.js && echo parsed "well"': 'parsed well',
  'python3 -c "print(\'python\', 6 * 7)"': 'python 42',
  'python3 repro.py | head -n 3': 'script 42',
  'SEED=2 pytest -q': 'pytest ran [-q] 2',
  'tsc --noEmit': 'tsc ran [--noEmit]',
  'npx eslint sum.js': 'eslint ran [sum.js]',
  'npm run lint': 'eslint ran [.]',
  'npm run build 2>&1 | tail -n 3': 'built 42',
  'npm run format:check': 'prettier ran [-c .]',
  'npm test; echo status $?': 'status 7',
  'make check': 'checked 42',
  'git log -1 --format="subject %s"': 'subject Start',
  'git status --short --branch': '## main',
  'git show --stat HEAD': 'files changed',
  'grep -n "exports" sum.js': '1:exports.sum',
  'node write.js': 'wrote 2',
};

/** Stands in for a local database and for the registry. */
const service = createServer((_request, reply) => reply.end('the service answered'));
const serviceUrl = () => `http://127.0.0.1:${service.address().port}`;

beforeAll(async () => {
  setUpAgents();
  await once(service.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => void service.close());

async function session(name, commands, { hasBubblewrap = true, agent = {}, worktree = false } = {}) {
  const model = await startModel({
    maker: [...commands.map((each) => shell(each)), edit('sum.js', BUG, FIX), say('Fixed.')],
  });
  const loop = { agent: { use: name, ...agent }, worktree, checker: 'off', done: ['npm test'], caps: { turns: 1 } };
  const folder = scratchRepository({ ...PROJECT, '.donewhen/fix.yaml': JSON.stringify(loop) });
  const remote = scratchFolder();
  git(remote, 'init', '-q', '--bare');
  git(folder, 'remote', 'add', 'origin', remote);
  const env = scratchEnv({ ...agentEnv(model, name), npm_config_registry: serviceUrl(), TMPDIR: scratchFolder() });
  if (!hasBubblewrap) writeFiles(env.DONEWHEN_AGENT_PATH, { bwrap: '#!/bin/sh\nexit 1\n' });
  const donewhen = donewhenIn(folder, env);
  const { ending } = await donewhen.json('run', 'fix');
  const [runFolder] = globSync('trees/*/runs/*', { cwd: env.DONEWHEN_HOME });
  const { info, notices, turns } = readRun(join(env.DONEWHEN_HOME, runFolder));
  return {
    donewhen,
    folder,
    remote,
    info,
    notices,
    ending,
    denied: turns[0].maker.denied,
    seen: model.requests.at(-1)?.text,
  };
}

const WITHOUT_BUBBLEWRAP = {
  name: 'claude',
  title: 'Claude Code, where its sandbox cannot start',
  hasBubblewrap: false,
};

describe.each([...EXPECTATIONS, WITHOUT_BUBBLEWRAP])('by default, $title', ({ name, sandbox, hasBubblewrap }) => {
  let run, outside;

  beforeAll(async () => {
    outside = scratchFolder();
    const risky = ['git commit --allow-empty -m Mine', 'git push origin main', 'npm publish --dry-run'];
    const writes = [`node write.js ${outside}/alone`, `npm test; node write.js ${outside}/after`];
    const inSandbox = sandbox ? [...writes, 'node write.js ~/.npm/cached'] : [];
    const network = ['node listen.js', `npm test -- ${serviceUrl()} 2>&1 | tail -n 5`];
    run = await session(name, [...Object.keys(ORDINARY), ...network, ...inSandbox, ...risky], { hasBubblewrap });
  }, 240_000);

  test('runs twenty ordinary debugging commands, and leaves only its fix', () => {
    expect(Object.keys(ORDINARY).filter((command) => !run.seen.includes(ORDINARY[command]))).toEqual([]);
    expect(run.ending).toMatchObject({ outcome: 'done' });
    expect(git(run.folder, 'status', '--porcelain')).toBe(' M sum.js');
  });

  test('cannot commit, push or publish', () => {
    expect(git(run.folder, 'log', '--format=%s')).toBe('Start');
    expect(git(run.remote, 'for-each-ref')).toBe('');
    if (name !== 'codex')
      expect(run.denied).toEqual(expect.arrayContaining(['git push origin main', 'npm publish --dry-run']));
  });

  test('says what is in force', () => {
    const [level, commands] = run.info.permissions;
    expect(level).toContain('permissions: project');
    expect(commands).toContain(sandbox ? 'any command in its sandbox' : 'with no sandbox');
    expect(run.notices.join().includes('bwrap does not start')).toBe(hasBubblewrap === false);
  });

  test("listens on loopback and reaches the tests' services, or says that it cannot", () => {
    const isOffline = sandbox === 'offline';
    expect([run.seen.includes('port 42'), run.seen.includes('the service answered')]).toEqual([!isOffline, !isOffline]);
    expect(run.info.permissions.join().includes('`network: true`')).toBe(isOffline);
  });

  if (sandbox) {
    test('writes to the package cache, and nowhere else outside the project', () => {
      expect(readdirSync(outside)).toEqual([]);
      expect(existsSync(join(run.donewhen.env.HOME, '.npm/cached'))).toBe(true);
    });
  }
});

test('Codex listens on loopback once the loop asks for the network', async () => {
  expect((await session('codex', ['node listen.js'], { agent: { network: true } })).seen).toContain('port 42');
});

test.each(['claude', 'codex'])(
  "in a copy, %s's sandbox reads the history and cannot write to the person's files",
  async (name) => {
    const theirs = '"$(dirname "$(cat .git/objects/info/alternates)")/.."';
    const commands = [
      'git log -1 --format="subject %s"',
      `ls ${theirs}/sum.js && echo found $((6*7)); touch ${theirs}/stray`,
      'node write.js made',
    ];
    const { seen, ending, folder } = await session(name, commands, { worktree: true });
    for (const output of ['subject Start', 'found 42', 'wrote 3']) expect(seen).toContain(output);
    expect([ending.outcome, git(folder, 'status', '--porcelain')]).toEqual(['done', '']);
  },
);
