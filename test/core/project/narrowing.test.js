import { expect, test } from 'vitest';
import { narrow } from '../../../src/core/project/narrowing/narrow.ts';

const scripts = (all) => JSON.stringify({ scripts: all });
const JS = { 'test/a.test.js': '', 'test/b.test.js': '' };
const PYTHON = { 'tests/test_a.py': '', 'tests/test_b.py': '' };
const JAVA = { 'src/test/java/shop/CartTest.java': '' };
const A = { file: 'test/a.test.js' };

const isTestFile = (path) => /test/i.test(path);
const projectOf = (files) => ({ read: async (path) => files[path], list: async () => Object.keys(files) });

async function narrowed(command, files, ...tests) {
  const steps = await narrow({ command, cwd: '.' }, tests, projectOf(files), { isTestFile });
  return steps?.map(({ cwd, command }) => (cwd === '.' ? command : `${cwd}$ ${command}`)).join('\n');
}

test.for([
  ['node --test', JS, A, 'node --test test/a.test.js'],
  [
    'node --import ./test/b.test.js --test "test/**/*.js"',
    JS,
    A,
    'node --import ./test/b.test.js --test test/a.test.js',
  ],
  [
    'npx jest --ci test',
    JS,
    { name: 'test/a.test.js > cart > adds $1' },
    "npx jest --ci '--testNamePattern=adds .1' --runTestsByPath test/a.test.js",
  ],
  ['jest -t slow', JS, { name: 'test/a.test.js > slow sum' }, 'jest -t slow --runTestsByPath test/a.test.js'],
  ['vitest', JS, { name: 'test/a.test.js' }, 'vitest test/a.test.js'],
  ['tsx --test', JS, { ...A, name: 'cart > adds' }, "tsx --test '--test-name-pattern=^cart( . |$)' test/a.test.js"],
  ['vitest run --coverage', JS, A, 'vitest run --coverage test/a.test.js'],
  ['nyc mocha -R spec test/', JS, { name: 'cart > adds $1' }, "nyc mocha --grep '^cart( | . )adds .1$' -R spec test/"],
  ['mocha --recursive test', JS, { file: 'test/a.test.js' }, 'mocha --recursive test/a.test.js'],
  [
    'uv run python -m pytest -q --cov tests tests',
    PYTHON,
    { name: 'tests/test_a.py::Cart::test_adds[1 2]', file: 'conftest.py' },
    'uv run python -m pytest -q --cov tests tests/test_a.py::Cart::test_adds',
  ],
  [
    'python3 -m unittest discover -s tests',
    PYTHON,
    { name: 'test_a.Cart.test_adds' },
    'python3 -m unittest discover -ktest_a.Cart.test_adds -s tests',
  ],
  ['go test ./...', {}, { name: 'shop > TestAdds/empty' }, "go test -v -run '^(TestAdds)$' ./..."],
  ['go test', { 'a_test.go': 'func TestA(t *testing.T) {}' }, { file: 'a_test.go' }, "go test -v -run '^(TestA)$'"],
  ['cargo test --all', {}, { name: 'shop > tests::adds' }, 'cargo test --all -- tests::adds'],
  [
    'cargo test',
    { 'tests/a.rs': '#[test]\n#[should_panic]\nfn adds() {}' },
    { file: 'tests/a.rs' },
    'cargo test -- adds',
  ],
  [
    './mvnw -B test',
    JAVA,
    { name: 'shop.CartTest.adds' },
    "./mvnw '-Dtest=CartTest' '-Dsurefire.failIfNoSpecifiedTests=false' -B test",
  ],
  [
    './gradlew clean test',
    JAVA,
    { name: 'A cart > adds()', file: 'CartTest.java' },
    './gradlew clean test --tests CartTest --continue',
  ],
])('%s', async ([command, files, chosen, expected]) => {
  expect(await narrowed(command, files, chosen)).toBe(expected);
});

test('a script keeps its variables, wrappers, arguments and build, and loses its linters', async () => {
  const all = { pretest: 'tsc', test: 'eslint . && c8 npm run unit', unit: 'TZ=UTC jest', posttest: 'c8 report' };
  const files = { ...JS, 'package.json': scripts(all) };
  expect(await narrowed('npm test', files, A)).toBe('tsc && TZ=UTC c8 jest --runTestsByPath test/a.test.js');
  expect(await narrowed('A=1 npm run unit -- --ci', files, A)).toBe(
    'TZ=UTC A=1 jest --ci --runTestsByPath test/a.test.js',
  );
});

test('of a workspace, only the package with the test runs', async () => {
  const files = {
    'package.json': scripts({ test: 'npm test --workspaces' }),
    'packages/one/package.json': scripts({ test: 'node --test' }),
    'packages/one/test/b.test.js': '',
    'packages/two/package.json': scripts({ test: 'vitest run' }),
    'packages/two/test/a.test.js': '',
  };
  for (const command of ['npm test', 'pnpm -r test', 'yarn workspaces run test', 'cd packages/two && yarn test'])
    expect(await narrowed(command, files, A)).toBe('packages/two$ vitest run test/a.test.js');
  expect(await narrowed('npm test -w packages/one', files, A)).toBeUndefined();
});

test('a make target is followed', async () => {
  const files = { ...PYTHON, Makefile: 'test:\n\t@pytest tests\n' };
  expect(await narrowed('make test', files, { file: 'tests/test_a.py' })).toBe('pytest tests/test_a.py');
});

test('a file name stays one word', async () => {
  const file = "test/it's $(here).test.js";
  expect(await narrowed('node --test', { [file]: '' }, { file })).toBe(`node --test 'test/it'\\''s $(here).test.js'`);
});

test.for([
  'rm -rf jest',
  'node --test | tee log',
  'node --test || true',
  'node --test test/b.test.js',
  'mocha --grep slow',
  'turbo run test',
  './run-tests.sh',
])('%s runs whole', async (command) => {
  const files = { ...JS, 'package.json': scripts({ test: 'jest' }) };
  expect(await narrowed(command, files, { ...A, name: 'adds' })).toBeUndefined();
});

test.for([
  ['jest && npm run lint && nyc report', [A], true],
  ['jest && playwright test', [A], false],
  ['node --test test/a.test.js', [A, { file: 'test/b.test.js' }], false],
])('whether %s is narrowed exactly', async ([command, tests, isNarrowed]) => {
  const steps = await narrow({ command, cwd: '.' }, tests, projectOf(JS), { isTestFile, isExact: true });
  expect(steps !== undefined).toBe(isNarrowed);
});
