import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { proposeConditions } from '../../../src/core/config/propose.ts';
import { detectCommands, detectSetup, detectTestCommand } from '../../../src/core/project/detect.ts';
import { scratchFolder } from '../../support/scratch.js';
import { packageJson } from '../config/read.js';

const project = (files) => scratchFolder({ '.git/HEAD': '', ...files });
const jest = packageJson({ test: 'jest' });
const placeholder = packageJson({ test: 'echo "Error: no test specified" && exit 1' });

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['npm test', null, jest],
  ['npm test', 'npm ci', { 'package.json': `\uFEFF${jest['package.json']}`, 'package-lock.json': '' }],
  ['pnpm test', 'pnpm install --frozen-lockfile', { ...jest, 'pnpm-lock.yaml': '' }],
  ['yarn test', 'yarn install --frozen-lockfile', { ...jest, 'yarn.lock': '' }],
  ['yarn test', 'yarn install --immutable', { ...jest, 'yarn.lock': '__metadata:\n' }],
  ['bun run test', 'bun install --frozen-lockfile', { ...jest, 'bun.lock': '' }],
  ['pnpm test', null, { ...packageJson({ test: 'x' }, { packageManager: 'pnpm@9.0.0' }), 'package-lock.json': '' }],
  ['pnpm -r test', null, { ...packageJson({}), 'pnpm-workspace.yaml': '' }],
  ['uv run pytest', 'uv sync --frozen', { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }],
  ['poetry run pytest', 'poetry install', { 'tests/unit/test_a.py': '', 'poetry.lock': '' }],
  ['python -m pytest', null, { 'test_a.py': '', '.venv/pyvenv.cfg': '' }],
  ['cargo test --no-fail-fast', null, { 'Cargo.toml': '[package]', 'tests/test_helper.py': '' }],
  ['cargo test --workspace --no-fail-fast', null, { 'Cargo.toml': '[workspace]' }],
  ['go test -v ./...', null, { 'go.mod': '', ...placeholder }],
  ['make test', null, { Makefile: 'X := 1\r\nall test: a\r\n\tx\r\n' }],
  ['make check', null, { Makefile: 'test:=1\ncheck:\n\tx' }],
  ['mvn -B test', null, { 'pom.xml': '' }],
  ['gradle test', null, { 'build.gradle.kts': '' }],
  ['dotnet test', null, { 'App.sln': '' }],
  [null, null, placeholder],
  [null, null, { 'package.json': '{', 'setup.py': '', Makefile: 'all:' }],
])('%s, after %s', (command, setup, files) => {
  const folder = project(files);
  expect([detectTestCommand(folder), detectSetup(folder)]).toEqual([command, setup]);
});

test.each([
  [{ 'pom.xml': '', mvnw: '', 'mvnw.cmd': '' }, './mvnw -B test', '.\\mvnw.cmd -B test'],
  [{ 'build.gradle': '', gradlew: '', 'gradlew.bat': '' }, './gradlew test', '.\\gradlew.bat test'],
  [{ 'pytest.ini': '', 'venv/pyvenv.cfg': '' }, 'venv/bin/python -m pytest', 'venv\\Scripts\\python -m pytest'],
])("%j is run in each system's own way", (files, unix, windows) => {
  const folder = project(files);
  expect([detectCommands(folder, 'linux').test, detectCommands(folder, 'win32').test]).toEqual([unix, windows]);
});

test("a package takes its manager from the monorepo, and from nowhere above the repository's top", () => {
  const inside = { 'packages/a/package.json': jest['package.json'], 'pnpm-lock.yaml': '' };
  expect(detectTestCommand(join(project(inside), 'packages/a'))).toBe('pnpm test');
  expect(detectTestCommand(join(project({ ...inside, 'packages/a/.git': '' }), 'packages/a'))).toBe('npm test');
});

test.for([
  [['python3'], 'python3 -m pytest'],
  [['python'], 'python -m pytest'],
  [['python3', 'pipx/pytest'], 'pytest'],
])('with only %j on the PATH, Python tests are %s', ([programs, command]) => {
  const bin = scratchFolder(Object.fromEntries(programs.map((name) => [name, '#!/bin/sh\n'])));
  vi.stubEnv('PATH', `${bin}:${join(bin, 'pipx')}`);
  expect(detectCommands(project({ 'conftest.py': '' }), 'linux').test).toBe(command);
});

test('conditions are proposed from what the project has', () => {
  const scripts = { test: 'vitest run', lint: 'eslint .', 'type-check': 'tsc', build: 'vite build' };
  const folder = project({ ...packageJson(scripts), 'TODO.md': '- [ ] One', 'PLAN.md': '- [x] Done' });
  expect(proposeConditions(folder).map(({ condition, recommended }) => [condition.name, recommended])).toEqual([
    ['npm test', true],
    ['npm run lint', true],
    ['npm run type-check', true],
    ['npm run build', false],
    ['coverage: npm test -- --coverage', false],
    ['checklist: TODO.md', false],
  ]);
  expect(proposeConditions(project({}))).toEqual([]);
});
