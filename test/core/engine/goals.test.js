import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { git, scratchFolder } from '../../support/scratch.js';
import { checksOf, findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, HEADER, SUITE } from './project.js';

const green = { files: { 'sum.js': FIXED, 'sum.test.js': SUITE }, done: [{ unbroken: 'node --test' }] };
const refactor = { write: { 'sum.js': 'exports.sum = (x, y) => x + y;\n' } };
const DOUBLE = `${FIXED}exports.double = (a) => 2 * a;\n`;
const feature = {
  write: {
    'sum.js': DOUBLE,
    'double.test.js': `${HEADER}test('doubles', () => assert.equal(require('./sum.js').double(2), 4));\n`,
  },
};
const unrelated = {
  'old.test.js': `${HEADER}test('is old', () => assert.ok(require('./old.js')));\n`,
  'old.js': 'module.exports = 0;\n',
};
const answer = (pass, ...requirements) => JSON.stringify({ pass, reason: 'So I read.', requirements });
const DONE = { outcome: 'done', reason: 'passed' };

describe('a typed goal', () => {
  test('gets a turn when its conditions hold, and a refactor needs no new test', async () => {
    const { run, checker, maker } = scriptedLoop({
      ...green,
      done: ['node --test'],
      turns: [refactor],
      verdicts: ['PASS'],
    });
    expect((await run('--goal', 'Rename the arguments.')).ending).toMatchObject({ ...DONE, turns: 1 });
    expect(checker.prompts()).toEqual([
      expect.stringMatching(/Rename the arguments\.[\s\S]*\+exports\.sum = \(x, y\)/),
    ]);
    expect(maker.prompts()[0]).not.toContain('Fix the cause');
  });

  test('with no checker, a refactor is asked about once, and then a person settles it', async () => {
    const { run, maker, donewhen } = scriptedLoop({ ...green, turns: [refactor] });
    const blocked = await run('--goal', 'Rename the arguments.');
    expect(blocked).toMatchObject({ exitCode: 3, ending: { reason: 'unconfirmed', turns: 2 } });
    expect(maker.prompts()[1]).toContain('The goal is not confirmed');
    expect((await donewhen.json('accept')).ending).toMatchObject(DONE);
  });

  test('with no checker, a new test that fails on the base confirms it, beside an old failure', async () => {
    const { run, maker } = scriptedLoop({ ...green, files: { ...green.files, ...unrelated }, turns: [feature] });
    expect((await run('--goal', 'Add double.')).ending).toMatchObject({ ...DONE, turns: 1 });
    expect(maker.prompts()[0]).toMatch(/may stay.*\n- is old \[old/);
  });

  test('is not met by mending an unrelated test', async () => {
    const turns = [{ write: { 'old.js': 'module.exports = 1;\n' } }];
    const { run } = scriptedLoop({ ...green, files: { ...green.files, ...unrelated }, turns, caps: { turns: 1 } });
    expect((await run('--goal', 'Add double.')).ending).toMatchObject({ outcome: 'blocked', reason: 'unconfirmed' });
  });

  test('is not done in part, whatever the verdict says, and the report lists its requirements first', async () => {
    const doubles = { text: 'double', met: true, test: 'doubles' };
    const halves = { text: 'half', met: true, file: 'sum.js', line: 3 };
    const { run, maker, checker, donewhen } = scriptedLoop({
      ...green,
      turns: [{ ...feature, say: 'I added both.' }, { write: { 'sum.js': `${DOUBLE}exports.half = (a) => a / 2;\n` } }],
      verdicts: [answer(true, doubles, { text: 'half', met: false }), answer(true, doubles, halves)],
    });
    const result = await run('--goal', 'Add double and half.');
    expect(result.ending).toMatchObject({ ...DONE, turns: 2 });
    expect(checker.prompts()[0]).toMatch(/pass now:\n<.*>\ndoubles\n<[\s\S]*I added both\./);
    expect(maker.prompts()[1]).toMatch(/goal not met\n.*\n- half/);
    expect(checksOf(result).at(-1).requirements).toEqual([doubles, halves]);
    const { stdout } = await donewhen('report');
    expect(stdout).toMatch(
      /## The goal\n\n- \*\*double\*\*, tested: doubles\n- \*\*half\*\*, only read: sum\.js\\:3[\s\S]*## Conditions/,
    );
  });

  test('is never done with no file changed, over continued runs too', async () => {
    const { run, checker, donewhen } = scriptedLoop({ ...green, verdicts: ['PASS'], caps: { turns: 1 } });
    expect((await run('--goal', 'Add double.')).ending).toMatchObject({ reason: 'unconfirmed' });
    expect((await donewhen.json('continue')).ending).toMatchObject({ reason: 'unconfirmed', turns: 1 });
    expect(checker.prompts()).toEqual([]);
  });

  test('takes a turn for an answer, which arrives with its question', async () => {
    const database = join(scratchFolder(), 'up');
    const { run, maker, donewhen } = scriptedLoop({
      ...green,
      done: [`node -e "fs.statSync(process.argv[1])" "${database}" && node --test`],
      turns: [{ say: 'BLOCKED: can you start the database?' }, feature],
    });
    expect((await run('--goal', 'Add double.')).ending).toMatchObject({ reason: 'question' });
    writeFileSync(database, '');
    expect((await donewhen.json('continue', '--answer', 'It is up.')).ending).toMatchObject({ ...DONE, turns: 1 });
    expect(maker.prompts()[1]).toContain('Asked: can you start the database?\n  Their answer: It is up.');
  });

  test('that stalls only on old failures offers to let them stay', async () => {
    const files = { ...green.files, ...unrelated };
    const { donewhen } = scriptedLoop({ files, done: ['node --test'], turns: [feature], caps: { stall: 1 } });
    const { stdout } = await donewhen('run', 'loop', '--goal', 'Add double.');
    expect(stdout).toMatch(/Every failure was there at the start[\s\S]*continue \S+ --unbroken/);
    expect((await donewhen.json('continue', '--unbroken')).ending).toMatchObject({ ...DONE, turns: 0 });
  });

  test('is verified in the same way', async () => {
    const { folder, donewhen } = scriptedLoop(green);
    writeFileSync(join(folder, 'sum.js'), DOUBLE);
    const verify = () => donewhen.json('verify', 'loop', '--goal', 'Add double.');
    expect((await verify()).ending).toMatchObject({ outcome: 'blocked', reason: 'unconfirmed' });
    expect((await donewhen.json('accept')).ending).toMatchObject(DONE);
    writeFileSync(join(folder, 'double.test.js'), feature.write['double.test.js']);
    expect((await verify()).ending).toMatchObject(DONE);
  });
});

test('a note after done takes a turn, and joins the goal', async () => {
  const { run, donewhen, checker } = scriptedLoop({
    files: { ...green.files, 'sum.js': BROKEN },
    done: ['node --test'],
    turns: [{ write: { 'sum.js': FIXED } }, feature],
    verdicts: ['PASS'],
  });
  await run();
  expect((await donewhen.json('continue', '--note', 'Also double.')).ending).toMatchObject({ ...DONE, turns: 1 });
  expect(checker.prompts()[1]).toContain('The person added:\n- Also double.');
});

describe("a loop file's goal whose conditions hold", () => {
  const loop = { ...green, goal: 'Add double.', turns: [feature] };

  test('starts a turn for what the checker finds missing', async () => {
    const { run } = scriptedLoop({ ...loop, verdicts: ['FAIL: there is no double.', 'PASS'] });
    expect((await run()).ending).toMatchObject({ ...DONE, turns: 1 });
  });

  test.for([
    [', and the checker finds the goal met', { verdicts: ['PASS'] }],
    [', and the checker gave no verdict', { verdicts: ['Hard to say.'] }],
    ['. For a change that they do not check', { verdicts: ['FAIL: no double.'], schedule: { cron: '0 3 * * *' } }],
  ])('is otherwise already passing: %s', async ([words, more]) => {
    const { donewhen, maker } = scriptedLoop({ ...loop, ...more });
    const { stdout, exitCode } = await donewhen('run', 'loop');
    expect(stdout).toContain(`the conditions already hold${words}`);
    expect({ exitCode, prompts: maker.prompts() }).toEqual({ exitCode: 0, prompts: [] });
  });
});

describe('a changed expectation', () => {
  const STRINGS = 'exports.sum = (a, b) => String(a + b);\n';
  const strict = SUITE.replaceAll('assert.equal', 'assert.strictEqual');
  const files = { 'sum.js': FIXED, 'sum.test.js': strict };
  const change = { write: { 'sum.js': STRINGS, 'sum.test.js': strict.replace(/, (\d)\)\);/g, ", '$1'));") } };

  test.for([
    ['a checker', { verdicts: ['PASS'] }],
    ['no checker', {}],
    ['a regression', { done: [{ regression: 'node --test' }] }],
  ])('costs one turn and one accept, with %s', async ([, more]) => {
    const { run, donewhen, checker } = scriptedLoop({ ...green, files, turns: [change], ...more });
    expect((await run('--goal', 'Return strings.')).ending).toMatchObject({ reason: 'test-change', turns: 1 });
    expect((await donewhen.json('accept')).ending).toMatchObject(DONE);
    if (checker) expect(checker.prompts()).toEqual([expect.stringContaining('only if the goal calls for')]);
  });

  test('in an editable file needs no accept', async () => {
    const { run } = scriptedLoop({ ...green, files, turns: [change] });
    const { ending } = await run('--goal', 'Return strings.', '--editable', 'sum.test.js');
    expect(ending).toMatchObject({ ...DONE, turns: 1 });
  });

  test('that the goal does not call for goes back to the maker', async () => {
    const { run, maker } = scriptedLoop({
      ...green,
      files,
      turns: [change],
      verdicts: ['FAIL: nobody asked for strings.'],
    });
    expect((await run('--goal', 'Tidy up.')).ending).toMatchObject({ reason: 'test-change', turns: 2 });
    expect(maker.prompts()[1]).toMatch(/were not accepted[\s\S]*nobody asked for strings/);
  });

  test('in a checklist holds up no other item, and nothing on it is committed before one accept', async () => {
    const story = (id, title, dependsOn) => ({ id, title, dependsOn, passes: false });
    const userStories = [story(1, 'Take notes'), story(2, 'Return strings'), story(3, 'Document it', [2])];
    const { run, folder, donewhen, maker } = scriptedLoop({
      files: { ...files, 'prd.json': JSON.stringify({ description: 'A sum for forms.', userStories }) },
      done: [{ checklist: 'prd.json' }, 'node --test'],
      land: 'commit',
      turns: [
        { write: { 'NOTES.md': 'Notes.\n' } },
        { write: { ...change.write, 'more.test.js': `${HEADER}test('more', () => {});\n` } },
        { write: { 'README.md': 'Strings.\n' } },
      ],
      verdicts: ['PASS'],
    });
    const blocked = await run();
    expect(blocked.ending, blocked.stdout).toMatchObject({ reason: 'test-change', turns: 3 });
    expect(maker.prompts()[0]).toContain('A sum for forms.');
    expect(git(folder, 'show', '--format=', '--name-only')).toBe('NOTES.md\nprd.json');
    expect(existsSync(join(folder, 'README.md'))).toBe(true);

    expect((await donewhen.json('accept')).ending).toMatchObject(DONE);
    expect(git(folder, 'status', '--short')).toBe('');
  });
});

test('a project with no tests gets a script and a test, and is told that they came with the change', async () => {
  const manifest = (script) => JSON.stringify({ scripts: { test: script } });
  const { run } = scriptedLoop({
    files: { 'sum.js': FIXED, 'package.json': manifest('echo "Error: no test specified" && exit 1') },
    done: ['npm test'],
    turns: [{ write: { 'package.json': manifest('node --test'), 'sum.test.js': SUITE } }],
  });
  const result = await run('--goal', 'Add tests.');
  expect(result.ending, result.stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(findingsOf(result).at(-1)).toContain('own-tests');
});

test('accept is offered wherever it would settle the run, and does not settle a broken test', async () => {
  const silent = scriptedLoop({ ...green, turns: [refactor], verdicts: ['Hard to say.'] });
  expect((await silent.donewhen('run', 'loop', '--goal', 'Tidy up.')).stdout).toContain('donewhen accept');
  expect((await silent.donewhen.json('accept')).ending).toMatchObject(DONE);

  const broken = scriptedLoop({
    ...green,
    turns: [{ write: { 'sum.js': BROKEN } }],
    verdicts: ['PASS'],
    caps: { turns: 1 },
  });
  expect((await broken.donewhen('run', 'loop', '--goal', 'Tidy up.')).stdout).not.toContain('donewhen accept');
  expect((await broken.donewhen.json('accept')).ending).toMatchObject({ reason: 'unproven' });
});
