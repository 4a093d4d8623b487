import { expect, test, vi } from 'vitest';
import { allowedStarts, isAllowed } from '../../../src/core/agents/allow.ts';
import { claude } from '../../../src/core/agents/claude/claude.ts';
import { decide } from '../../../src/core/engine/decide.ts';
import { commandsFor, commandsToAllow, grantTo } from '../../../src/core/engine/permissions.ts';
import { DEFAULT_CAPS } from '../../../src/core/model/caps.ts';
import { totalSpend } from '../../../src/core/model/spend.ts';
import { programsRunBy } from '../../../src/core/project/commands/shell-steps.ts';
import { findPackageSources } from '../../../src/core/project/package-sources.ts';
import { agentEnv } from '../../support/agents.js';
import { donewhenIn, scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { say, shell } from '../../support/model/steps.js';
import { scratchRepository } from '../../support/scratch.js';

const scripts = (named) => JSON.stringify({ scripts: named });

test.each([
  ['uv run pytest -q tests', {}, ['uv run pytest', 'pytest']],
  ['go test -v ./...', {}, ['go test', 'go build', 'go vet']],
  ['rm -rf dist && npm run build', {}, ['npm run build']],
  [
    'npm run coverage',
    { 'package.json': scripts({ coverage: 'c8 npm test', test: 'tape test/*.js' }) },
    ['npm run coverage', 'npm test', 'tape'],
  ],
  [
    'pnpm test',
    {
      'pnpm-workspace.yaml': '',
      'package.json': scripts({ test: 'pnpm -r test' }),
      'packages/a/package.json': scripts({ test: 'vitest run', lint: 'eslint .' }),
      'examples/b/package.json': scripts({}),
    },
    ['pnpm test', 'vitest'],
  ],
])('what %s needs', async (command, files, expected) => {
  const project = {
    read: async (path) => files[path],
    manifests: async () => Object.keys(files).filter((path) => path.endsWith('/package.json')),
  };
  expect(await commandsToAllow([{ kind: 'run', command }], project)).toEqual(expected);
});

test.each([
  ['pnpm test', ['pnpm run test', 'pnpm -r test', 'pnpm --filter * test']],
  ['pnpm -r test', ['pnpm test']],
  ['npm run lint', ['npm -w * run lint']],
  ['vitest', ['npx vitest', 'pnpm exec vitest', './node_modules/.bin/vitest']],
  ['python -m pytest', ['pytest', 'python3 -m pytest', '.venv/bin/python -m pytest']],
  ['mvn -B test', ['mvn test', 'mvn * test']],
])('%s has other spellings', (command, some) => {
  expect(allowedStarts([command])).toEqual(expect.arrayContaining(some));
});

test("with no sandbox, a loop that names no command still allows the project's own, and what they call", async () => {
  const folder = scratchRepository({
    'package.json': scripts({ test: 'npm run lint && mocha', lint: 'eslint .', deploy: 'scp a b' }),
  });
  const base = { site: { root: folder, folder }, snapshots: { entries: async () => new Map() } };
  const grant = { permissions: 'project', allow: [] };
  const allow = await commandsFor(grant, [{ kind: 'http', url: 'http://localhost:3000/' }], base);
  const typed = ['npm test', 'npm run lint', 'npx mocha', 'node server.js', 'npm run deploy'];
  expect(typed.filter((line) => !isAllowed(line, { ...grant, allow }))).toEqual(['npm run deploy']);
});

test.each(['npm install', 'pnpm publish', 'node server.js', 'mvn deploy'])('%s allows nothing else', (command) => {
  expect(allowedStarts([command])).toEqual([command]);
});

test.each([
  ['changes nothing', [[0, 'npm install']], 'permission'],
  ['works without it', [[1, 'node -e 1']], undefined],
  [
    'works, and tries another',
    [
      [1, 'node -e 1'],
      [1, 'node -e 2'],
    ],
    undefined,
  ],
  [
    'asks for it again',
    [
      [1, 'npm install'],
      [1, 'npm install'],
    ],
    'permission',
  ],
])('a maker without progress that is denied a command and %s', (_, made, reason) => {
  const turns = made.map(([count, command]) => ({
    maker: { changes: { count }, denied: [command] },
    outcome: { progress: 'none' },
  }));
  const state = {
    info: { caps: DEFAULT_CAPS, maker: {} },
    turns,
    items: [],
    stall: turns.length,
    spend: totalSpend([]),
  };
  expect(decide({ ...state, invocations: [] }, {})?.reason).toBe(reason);
});

test('Claude Code runs the other spellings, and nothing more', async () => {
  const typed = ['npm run test', 'npm --prefix . test -- sum', 'npm --prefix . install'];
  const model = await startModel({ maker: [...typed.map((command) => shell(command)), say('No luck.')] });
  const folder = scratchRepository({ 'package.json': scripts({ test: 'exit 1' }) });
  const { ending } = await donewhenIn(folder, scratchEnv(agentEnv(model, 'claude'))).json(
    'run',
    '--permissions',
    'least',
  );
  model.close();
  expect(ending).toMatchObject({ reason: 'permission', detail: 'npm --prefix . install' });
});

test.each([
  ['SEED=1 node -e "f(1 > 0)" 2>&1 | tail -n 5', true],
  ['cd lib && npm run test > out/test.log; echo $?', true],
  ["node -e 'console.log(`$(a)`)' 2>/dev/null", true],
  ['git stash', true],
  ['git push origin main', false],
  ['npm test && rm -rf src', false],
  ['npm test & rm -rf src', false],
  ['npm testing', false],
  ['echo "$(rm -rf src)"', false],
  ['node <(rm -rf src)', false],
  ['echo a > ../outside', false],
  ['echo a > "/etc/outside"', false],
  ['echo a > .git/config', false],
  ['', false],
])('an agent that asks about `%s` is told %s', (line, answer) => {
  expect(isAllowed(line, { permissions: 'project', allow: ['npm test', 'node', 'echo', 'git'] })).toBe(answer);
});

test.each([
  ['node -e "a"', ['node']],
  ['CI=1 npm run lint -- --fix | sort', ['npm run lint', 'sort']],
  ['git stash pop', ['git stash']],
  ['git -C lib stash', ['git -C lib stash']],
  ['npx mocha test/a.js', ['npx mocha']],
  ['for f in *.c; do cc $f; done', ['cc']],
])('allowing `%s` after a denial allows %j', (line, programs) => {
  expect(programsRunBy(line)).toEqual(programs);
});

test("a sandbox gets the caches and registries that the project's package managers are set to", async () => {
  const folder = scratchRepository({
    'package.json': '{}',
    '.npmrc': 'registry=https://npm.example:8443/\n@our:registry=https://our.example/\n',
    'go.mod': 'module example\n',
  });
  const env = scratchEnv({ GOPROXY: 'https://go.example,direct', GOSUMDB: 'off' });
  const { caches, hosts } = await findPackageSources(folder, env);
  expect(hosts.toSorted()).toEqual(['go.example', 'npm.example', 'our.example']);
  expect(caches).toEqual(expect.arrayContaining([`${env.HOME}/.npm`, env.GOCACHE]));
  expect((await findPackageSources(folder, { ...env, npm_config_cache: env.HOME })).caches).not.toContain(env.HOME);
});

test("a sandbox gets the repositories that Maven has in force, and those that Gradle's scripts name", async () => {
  const log = '[DEBUG] Repositories (dependencies): [central (https://central.example/maven2, default, releases)]';
  const folder = scratchRepository({
    'pom.xml': `<project><url>https://home.example</url>
      <distributionManagement><repository><url>https://publish.example</url></repository></distributionManagement></project>`,
    'build.gradle.kts': '// https://licence.example\nrepositories { maven("https://one.example/m2") }\n',
    'settings.gradle': "pluginManagement { repositories { maven {\n url 'https://two.example/m2'\n} } }\n",
    'bin/mvn': `#!/bin/sh\necho '${log}'\necho '[INFO] See https://help.example'\n`,
  });
  const env = scratchEnv({ PATH: `${folder}/bin:${process.env.PATH}` });
  const { caches, hosts } = await findPackageSources(folder, env);
  expect(hosts.toSorted()).toEqual(['central.example', 'one.example', 'two.example']);
  expect(caches).toEqual(expect.arrayContaining([`${env.HOME}/.m2/repository`, `${env.HOME}/.gradle/caches`]));
  expect(caches).not.toContain(`${env.HOME}/.gradle`);
});

test.each([
  ['started', null, 'project'],
  ['none', null, 'least'],
  ['none', 'project', 'project'],
])('with no sandbox, attendance %s and permissions %s give %s', async (attendance, permissions, granted) => {
  expect((await grantTo({}, { permissions, allow: [] }, { attendance })).grant.permissions).toBe(granted);
});

test('full permissions for Claude Code as root are refused before anything is spent', async ({ onTestFinished }) => {
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(0);
  onTestFinished(() => getuid.mockRestore());
  const asking = grantTo(claude, { permissions: 'full', allow: [] }, { env: {} });
  await expect(asking).rejects.toMatchObject({ name: 'Refusal', message: expect.stringContaining('as root') });
});
