import { expect, test } from 'vitest';
import { chainOf } from '../../../src/core/project/commands/chain.ts';
import { takesCodeOutOfSight } from '../../../src/core/proof/originals/out-of-sight.ts';
import { scopeOf } from '../../../src/core/proof/originals/scope.ts';
import { isTestSide } from '../../../src/core/proof/originals/test-side.ts';

/** A base whose one snapshot is these files. */
function projectOf(files) {
  const read = async (path) => files[path];
  const entries = async () => new Map(Object.entries(files).map(([path, id]) => [path, { id }]));
  const snapshots = { readFile: (_, path) => read(path), entries, read: async ({ id }) => id };
  const base = { snapshots, site: { root: '/', folder: '/' }, loop: { done: [], editable: [], protect: [] } };
  const project = { read, list: async () => Object.keys(files) };
  return { base, project, scope: (command) => scopeOf(base, project, { kind: 'run', command, body: {} }, false) };
}

const GO_HELPER = 'func Same(t *testing.T, a, b int) {}';
const PY_HELPER = 'def same(a, b):\n    assert a == b';

test.each([
  ['internal/kit/same.go', GO_HELPER, { 'a_test.go': 'import "x/internal/kit"' }, true],
  ['internal/kit/same.go', GO_HELPER, { 'internal/kit/same_test.go': '' }, false],
  ['src/checks.rs', 'fn want() {}', { 'src/lib.rs': '#[cfg(test)]\nmod checks;' }, true],
  ['src/a/checks/mod.rs', 'fn want() {}', { 'src/a.rs': '#[cfg(test)]\nmod checks;' }, true],
  ['src/checks.rs', 'fn want() {}', { 'src/lib.rs': 'mod checks;' }, false],
  ['shop/helpers.py', PY_HELPER, { 'tests/test_a.py': 'from shop.helpers import same' }, true],
  ['shop/helpers.py', PY_HELPER, { 'shop/cart.py': 'from .helpers import same' }, false],
  ['plugins.py', 'def pytest_configure(config): pass', {}, true],
  ['pytest_cart/hooks.py', 'def pytest_configure(config): pass', {}, false],
  ['sum-test.js', "it('adds', () => {});", { 'all.js': "require('./sum-test');" }, true],
])('%s with %j, beside %j, is part of the tests: %s', async (path, text, others, expected) => {
  const { base, scope } = projectOf({ ...others, [path]: text });
  expect(await isTestSide(base, await scope('make test'), { path, text, tree: '' })).toBe(expected);
});

test.each([
  ['eslint .', 'tools/rules.mjs', 'static'],
  ['eslint .', 'tools/deeper.mjs', 'static'],
  ['eslint .', 'src/plugin.js', undefined],
  ['jest', 'tools/rules.mjs', undefined],
  ['jest', 'boot.js', 'runner'],
  ['jest', 'store.js', undefined],
  ['node build.js && jest', 'build.js', undefined],
  ['node bundle-size.js && jest', 'bundle-size.js', 'script'],
])('for %s, %s has the role %s', async (command, path, role) => {
  const { scope } = projectOf({
    'eslint.config.js': "import rules from './tools/rules.mjs';\nimport own from './src/plugin.js';",
    'tools/rules.mjs': "export * from './deeper';",
    'tools/deeper.mjs': "import './rules.mjs';",
    'src/plugin.js': '',
    'jest.config.json': '{ "setupFiles": ["<rootDir>/boot.js"] }',
    'boot.js': "require('./store.js');",
    'store.js': '',
    'build.js': "if (!input) throw new Error();\nwriteFileSync('out.js', input);",
    'bundle-size.js': 'if (size > 9000) throw new Error();',
  });
  expect((await scope(command)).roleOf(path)).toBe(role);
});

const CODE = 'const a = 1;\nconst b = 2;\n';

test.each([
  ['tsc', { 'a.ts': [CODE, null], 'vendor/a.ts': [null, CODE] }, ['a.ts']],
  ['tsc', { 'a.ts': [CODE, null], 'b.ts': [null, CODE] }, []],
  ['tsc', { 'a.test.ts': [CODE, null] }, ['a.test.ts']],
  ['tsc', { 'a.test.ts': [CODE, null], 'test/a.ts': [null, CODE] }, []],
  ['go vet ./...', { 'a.go': [CODE, `//go:build ignore\n${CODE}`], 'gen.go': [null, '//go:build ignore'] }, ['a.go']],
])('for %s, %j hides %j', async (command, edits, hidden) => {
  const sources = Object.entries(edits).map(([path, [before, after]]) => ({
    change: { path, before, after },
    before: before ?? '',
    after: after ?? '',
  }));
  const found = takesCodeOutOfSight(sources, await projectOf({}).scope(command));
  expect(found.map(({ change }) => change.path)).toEqual(hidden);
});

test.each([
  ['npm test', ['eslint .', 'tsc', 'mocha test/*.js']],
  ['make check', ['ruff check', 'mypy .', 'pytest -q']],
  ['cd web && npm test', ['cd web && npm test']],
  ['echo "a && b" && tsc', ['echo "a && b"', 'tsc']],
  ['tsc && jest || true', ['tsc && jest || true']],
])('%s is run step by step as %j', async (command, steps) => {
  const { project } = projectOf({
    'package.json': JSON.stringify({
      scripts: { pretest: 'npm run lint', lint: 'eslint . && tsc', test: 'mocha test/*.js' },
    }),
    Makefile: 'check: lint\n\tpytest -q\nlint:\n\t@ruff check\n\tmypy .\n',
  });
  expect(await chainOf(command, '', project)).toEqual(steps);
});
