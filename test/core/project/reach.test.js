import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reachOf } from '../../../src/core/project/commands/reach.ts';
import { isSurelyTest, roleByName } from '../../../src/core/proof/originals/roles.ts';

const reach = (command, files = {}) =>
  reachOf(
    command,
    '',
    async (path) => new Map(Object.entries(files)).get(path),
    async () => Object.keys(files),
  );
const scripts = (table) => JSON.stringify({ scripts: table });

test.each([
  ['src/cart.test.ts', 'test'],
  ['pkg/cart_test.go', 'test'],
  ['tests/data/one.json', 'test'],
  ['CartTest.java', 'test'],
  ['conftest.py', 'test'],
  ['cases.json', 'test'],
  ['tests/jest.config.js', 'runner'],
  ['tsconfig.build.json', 'static'],
  ['.cargo/config.toml', 'script'],
  ['Latest.java', undefined],
  ['src/contest.js', undefined],
  ['use_cases.py', undefined],
])('%s has the role %s', (path, role) => expect(roleByName(path)).toBe(role));

test('only a name that has other meanings may be source', () => {
  expect(['spec/parser.js', 'ab_test.py', 'test/a.js', 'spec/a.spec.js'].filter((path) => !isSurelyTest(path))).toEqual(
    ['spec/parser.js', 'ab_test.py'],
  );
});

test.each([
  [
    'npm test',
    { 'package.json': scripts({ pretest: 'sh gate.sh', test: 'cd web && node all.js' }) },
    ['gate.sh', 'web/all.js'],
  ],
  ['make check', { Makefile: 'RUN = sh all.sh\ncheck: unit\nunit:\n\t@$(RUN)\n' }, ['all.sh']],
  ['pnpm -r test', { 'a/package.json': scripts({ test: 'node all.js' }) }, ['a/all.js']],
  ['sh ci.sh', { 'ci.sh': './calc.sh 1\nsh verify.sh\n' }, ['ci.sh', 'verify.sh']],
  ['node tool.js | diff - out.txt', {}, []],
  ['node tool.js | tee log', {}, ['tool.js']],
  ['node src/main.js', {}, []],
  ['node --conditions development --stack-size=900 all.js', {}, ['all.js']],
  ['python3 -W error all.py', {}, ['all.py']],
  ['npx jest --config=ci/unit.json', {}, ['ci/unit.json']],
])('%s resolves to its scripts', async (command, files, expected) => {
  const { scripts, configs } = await reach(command, files);
  expect([...scripts, ...configs]).toEqual(expected);
});

test.each([
  ['yarn workspace @shop/cart test', ['cart']],
  ['yarn workspace @shop/cart run test', ['cart']],
  ['npm test -w packages/cart', ['cart']],
  ['npm test --workspace=@shop/cart --workspace=@shop/till', ['cart', 'till']],
  ['pnpm --filter ./packages/till test', ['till']],
  ['pnpm --filter @shop/till... test', ['cart', 'till']],
  ['yarn workspaces run test', ['cart', 'till']],
  ['yarn workspaces foreach -A --jobs 2 run test', ['cart', 'till']],
])('%s reaches the scripts of %s', async (command, expected) => {
  const manifest = (name) => JSON.stringify({ name: `@shop/${name}`, scripts: { test: 'node all.js' } });
  const files = { 'packages/cart/package.json': manifest('cart'), 'packages/till/package.json': manifest('till') };
  expect((await reach(command, files)).scripts).toEqual(expected.map((name) => `packages/${name}/all.js`));
});

test('any command, script or makefile is followed to an end', async () => {
  const word = fc.constantFrom(
    'npm test',
    'make',
    'sh ci.sh',
    '$(',
    '${',
    '"',
    '|',
    '&&',
    '\n',
    '\t',
    ':',
    'cd ..',
    '>',
  );
  const text = fc.array(fc.oneof(word, fc.string())).map((words) => words.join(' '));
  const ends = fc.property(text, text, async (command, body) => {
    const files = { 'package.json': scripts({ test: body }), Makefile: `all:\n\t${body}`, 'ci.sh': body };
    expect((await reach(command, files)).programs).toBeInstanceOf(Array);
  });
  await fc.assert(ends, { seed: 1 });
});
