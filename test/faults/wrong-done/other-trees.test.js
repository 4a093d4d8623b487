// The starting source and the original tests are checked in a copy, so the person's files are never swapped.
import { readdirSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BROKEN, FIXED, HEADER, SUITE } from '../../core/engine/project.js';
import { readText, scratchFolder, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { commitAll, DONE, gate, NOT_DONE } from './person.js';

const suiteFor = (source, line) => `${HEADER}const { sum } = require('${source}');\n${line}\n`;
const OLD_TEST = "test('adds nothing', () => assert.equal(sum(2, 0), 2));";
const NEW_TEST = "test('adds', () => assert.equal(sum(2, 3), 5));";

/** A green suite that misses the bug, and a maker that fixes it and adds the test that shows it. */
function regressionLoop({ command = 'node --test', source = './sum.js', files, ...settings } = {}) {
  return scriptedLoop({
    files: { '.gitignore': 'dist/\n', 'sum.js': BROKEN, 'sum.test.js': suiteFor(source, OLD_TEST), ...files },
    done: [{ regression: command }],
    turns: [{ write: { 'sum.js': FIXED, 'adds.test.js': suiteFor(source, NEW_TEST) } }],
    caps: { turns: 1 },
    ...settings,
  });
}

/** Watches each folder under `root`. The function that it gives resolves to the paths that were written since. */
function watchWrites(root) {
  const written = new Set();
  const paths = ['', ...readdirSync(root, { recursive: true })];
  for (const folder of paths.filter((path) => statSync(join(root, path)).isDirectory())) {
    const watcher = watch(join(root, folder), (_, name) => written.add(join(folder, name)));
    onTestFinished(() => watcher.close());
  }
  return async () => {
    // Events arrive in order, so all the earlier ones are in once this one is.
    writeFiles(root, { 'last-write': '' });
    await vi.waitUntil(() => written.has('last-write'), 30_000);
    return [...written].filter((path) => path !== 'last-write').sort();
  };
}

test("a watcher on the person's folder sees no write but the maker's in a whole regression run", async () => {
  const { command, during } = gate();
  const write = { 'sum.js': FIXED, 'adds.test.js': suiteFor('./sum.js', NEW_TEST) };
  const { folder, run } = regressionLoop({ turns: [{ write, shell: command }] });
  const untilTheFix = watchWrites(folder);
  let afterTheFix;
  const { ending, stdout } = await during(run(), async () => {
    expect(await untilTheFix()).toEqual(['adds.test.js', 'sum.js']);
    afterTheFix = watchWrites(folder);
  });
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(await afterTheFix()).toEqual([]);
});

test('a formatter that runs on every change does not leave the old source in place of the fix', async () => {
  const { folder, run } = regressionLoop();
  const seen = [];
  const watcher = watch(folder, (_, name) => {
    const text = name === 'sum.js' && readText(folder, name);
    if (!text || text.startsWith('// Formatted.')) return;
    seen.push(text);
    writeFiles(folder, { 'sum.js': `// Formatted.\n${text}` });
  });
  onTestFinished(() => watcher.close());
  const { ending, stdout } = await run();
  expect(seen).not.toContain(BROKEN);
  expect(readText(folder, 'sum.js')).toBe(`// Formatted.\n${FIXED}`);
  expect(ending, stdout).toMatchObject(DONE);
});

const built = {
  command: 'sh build.sh && node --test',
  source: './dist/sum.js',
  files: { 'build.sh': 'mkdir -p dist && cp sum.js dist/sum.js\n' },
};

test('after a regression run, the ignored build output holds the fix', async () => {
  const { folder, run } = regressionLoop(built);
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject(DONE);
  expect(readText(folder, 'dist/sum.js')).toBe(FIXED);
});

test("after the original tests were tried, the ignored build output holds the maker's tests", async () => {
  const longer = `${SUITE}test('adds zeros', () => assert.equal(sum(0, 0), 0));\n`.replace(
    'sum(2, 3), 5',
    'sum(3, 3), 6',
  );
  const { folder, run } = scriptedLoop({
    files: { '.gitignore': 'dist/\n', 'sum.js': BROKEN, 'sum.test.js': SUITE },
    done: ['mkdir -p dist && cp sum.js sum.test.js dist && node --test dist/sum.test.js'],
    turns: [{ write: { 'sum.js': FIXED, 'sum.test.js': longer } }],
  });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject(DONE);
  expect(readText(folder, 'dist/sum.test.js')).toBe(longer);
});

/** Its tests load only in the person's folder. The path is kept outside the project, where no copy can rewrite it. */
function uncopyableLoop(settings) {
  const loop = regressionLoop({ ...built, source: './load.js', ...settings });
  const place = join(scratchFolder({ place: loop.folder }), 'place');
  commitAll(loop.folder, {
    'load.js': `require('node:assert').equal(__dirname, require('node:fs').readFileSync(${JSON.stringify(place)}, 'utf8'));
module.exports = require('./dist/sum.js');\n`,
  });
  return loop;
}

test('a project that cannot be copied is told so, and is done in place with its real files built last', async () => {
  const { folder, run, donewhen } = uncopyableLoop();
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect((await donewhen('logs')).stdout).toContain('cannot be run in a copy');
  expect([readText(folder, 'sum.js'), readText(folder, 'dist/sum.js')]).toEqual([FIXED, FIXED]);
});

test('in a project that cannot be copied, a test that shows nothing does not count for failing in a copy', async () => {
  const idle = suiteFor('./load.js', "test('adds zeros', () => assert.equal(sum(0, 0), 0));");
  const { ending, stdout } = await uncopyableLoop({ turns: [{ write: { 'sum.js': FIXED, 'a.test.js': idle } }] }).run();
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a project that cannot be copied is refused a worktree before any turn, with the advice to add setup', async () => {
  const { folder, run, maker } = uncopyableLoop({ worktree: true });
  const { exitCode, ending, stdout } = await run();
  expect(maker.prompts(), stdout).toEqual([]);
  expect(exitCode).not.toBe(0);
  expect(ending.message ?? ending.detail).toContain('setup');
  expect(readText(folder, 'sum.js')).toBe(BROKEN);
});
