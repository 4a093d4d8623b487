import { expect, test } from 'vitest';
import { allowedStarts } from '../../../src/core/agents/allow.ts';
import { decide } from '../../../src/core/engine/decide.ts';
import { commandsToAllow } from '../../../src/core/engine/permissions.ts';
import { DEFAULT_CAPS } from '../../../src/core/model/caps.ts';
import { totalSpend } from '../../../src/core/model/spend.ts';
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
  const { ending } = await donewhenIn(folder, scratchEnv(agentEnv(model, 'claude'))).json('run');
  model.close();
  expect(ending).toMatchObject({ reason: 'permission', detail: 'npm --prefix . install' });
});
