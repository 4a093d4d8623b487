import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linkRunners } from '../../support/runners.js';
import { readText, scratchFolder } from '../../support/scratch.js';
import { checksOf, scriptedLoop } from '../../support/scripted-loop.js';
import { filesOf, oneLevelATurn, SUITES, withNewTest } from '../../support/slow-suites.js';
import { needs } from '../../support/toolchains.js';

const { node } = SUITES;

function slowLoop(suite, { level = 0, tests = 2, files = filesOf(suite, { level, tests, sleepMs: 0 }), ...loop }) {
  const notes = scratchFolder({ log: '' });
  const env = { DONEWHEN_NARROW: 'always', SUITE_LOG: join(notes, 'log') };
  const made = scriptedLoop({ files, done: [suite.check], env, ...loop });
  if (suite.runners) linkRunners(made.folder);
  return { ...made, wholeRuns: () => readText(notes, 'log').split('\n').length - 1 };
}

const partialChecks = (result) => checksOf(result).map(({ conditions }) => conditions[0].partial === true);
const progressOf = ({ events }) => events.filter(({ type }) => type === 'turn.ended').map(({ progress }) => progress);

// Maven and Gradle download what they need, so only the benchmark runs them.
describe('the whole suite runs twice, for a failed turn and then a fix with a new test', () => {
  for (const [name, suite] of Object.entries(SUITES).filter(([name]) => name !== 'maven' && name !== 'gradle')) {
    test(name, async (context) => {
      if (suite.needs) needs(context, suite.needs);
      const { run, wholeRuns } = slowLoop(suite, { turns: [...oneLevelATurn(suite, 1), withNewTest(suite, 3)] });
      const result = await run();
      expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', turns: 2 });
      expect(partialChecks(result), result.stdout).toEqual([false, true, false]);
      expect(progressOf(result)).toEqual(['better', 'better']);
      expect(wholeRuns()).toBe(2);
    });
  }
});

test('a regression is shown on the starting source by its own file', async () => {
  const { run, wholeRuns } = slowLoop(node, {
    level: 2,
    done: [{ regression: node.check }],
    turns: [withNewTest(node, 3)],
  });
  const result = await run();
  expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', turns: 1 });
  expect(checksOf(result).at(-1).conditions[0].summary).toContain('fails on the starting source (reaches 3)');
  expect(wholeRuns()).toBe(2);
});

test('a test outside the suite shows no regression, though it can be run by name', async () => {
  const { write } = withNewTest(node, 3);
  const outside = {
    'level.js': write['level.js'],
    'checks/__tests__/more.js': write[node.paths.added].replace('../', '../../'),
  };
  const done = [{ regression: node.check }];
  const { ending, stdout } = await slowLoop(node, {
    level: 2,
    done,
    turns: [{ write: outside }],
    caps: { turns: 1 },
  }).run();
  expect(ending, stdout).toMatchObject({ outcome: 'stopped' });
});

test('in a workspace, only the failing file of one package runs', async () => {
  const own = Object.entries(filesOf(node, { level: 0, tests: 2, sleepMs: 0 }));
  const inPackage = (files) => Object.fromEntries(files.map(([path, text]) => [`packages/one/${path}`, text]));
  const root = JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } });
  const turns = oneLevelATurn(node, 2).map(({ write }) => ({ write: inPackage(Object.entries(write)) }));
  const { run, wholeRuns, maker } = slowLoop(node, { files: { ...inPackage(own), 'package.json': root }, turns });
  const result = await run();
  expect(partialChecks(result), result.stdout).toEqual([false, true, false]);
  expect(maker.prompts()[1]).toContain('npm test: partial run: 1 failed, 1 passed');
  expect(maker.prompts()[1]).toContain('packages/one/test/level.test.js');
  expect(wholeRuns()).toBe(2);
});

test('a run does not give up on a test that fails only alone', async (context) => {
  needs(context, 'python');
  const files = {
    'state.py': 'ready = []\nlevel = 0\n',
    'test_state.py':
      'import state\ndef test_first():\n    state.ready.append(1)\ndef test_second():\n    assert state.ready and state.level\n',
  };
  const turns = [{ write: { 'state.py': 'ready = []\nlevel = 1\n' } }];
  const result = await slowLoop(SUITES.pytest, { files, turns, caps: { turns: 1 } }).run();
  expect(partialChecks(result), result.stdout).toEqual([false, true, false]);
  expect(result.ending).toMatchObject({ outcome: 'done', turns: 1 });
});

test("a maker's copy is probed with one test file", async () => {
  const files = {
    ...filesOf(node, { level: 1, tests: 1, sleepMs: 0 }),
    ...withNewTest(node, 2).write,
    'level.js': node.source(1),
  };
  const { run, wholeRuns } = slowLoop(node, { files, turns: [withNewTest(node, 2)], worktree: true });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
  expect(wholeRuns()).toBe(2);
});

test('a run starts from the failures that the last one saw on the same files, and says where its time went', async () => {
  const { run, donewhen, wholeRuns } = slowLoop(node, {
    tests: 1,
    turns: [{ say: 'BLOCKED: Which level?' }, ...oneLevelATurn(node, 1)],
  });
  expect((await run()).ending).toMatchObject({ outcome: 'blocked', reason: 'question' });
  const before = wholeRuns();
  const result = await run();
  expect(partialChecks(result), result.stdout).toEqual([true, false]);
  expect(wholeRuns() - before).toBe(1);

  const { outcome, time, workMs } = result.ending;
  expect(outcome).toBe('done');
  expect(Math.min(time.makerMs, time.checksMs)).toBeGreaterThan(0);
  expect(time.makerMs + time.checksMs).toBeLessThan(workMs);
  expect((await donewhen('report')).stdout).toMatch(/agent \S+, checks \S+, Donewhen \S+/);
});

test("a typed goal starts from the last run's pass, and ends on its own", async () => {
  const { run, wholeRuns } = slowLoop(node, { level: 2, turns: [withNewTest(node, 3)] });
  expect((await run()).ending).toMatchObject({ reason: 'already-passing' });
  const result = await run('--goal', 'Reach level 3');
  expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', reason: 'passed' });
  expect(checksOf(result)[0].conditions[0].summary).toBe('passed on these files in the last run');
  expect(wholeRuns()).toBe(2);
});

describe('the checker reads while the whole suite runs', () => {
  const PASS = '{"pass": true, "reason": "Earned."}';
  /** Once it has been told of a file, the slow test passes only when the checker has written that. */
  function suiteThatWaits(extra = '') {
    const asked = join(scratchFolder(), 'asked');
    const slow = `${node.slow(0)}import { existsSync } from 'node:fs';
import { level } from '../level.js';
test('waits for the checker', { timeout: 30_000 }, async ({ signal }) => {
  while (level > 1 && !signal.aborted && !existsSync(${JSON.stringify(asked)})) await new Promise((done) => setTimeout(done, 20));
  ${extra}
});\n`;
    const files = { ...filesOf(node, { level: 1, tests: 1, sleepMs: 0 }), [node.paths.slow]: slow };
    return { files, write: { [asked]: '' } };
  }

  test.for([
    ['pass', PASS, 'done'],
    ['veto', '{"pass": false, "reason": "Half of it."}', 'blocked'],
  ])('and its %s of a goal stands', async ([, say, outcome]) => {
    const { files, write } = suiteThatWaits();
    const loop = { files, turns: [withNewTest(node, 2)], verdicts: [{ write, say }], caps: { turns: 1 } };
    const { run, checker, wholeRuns } = slowLoop(node, loop);
    const result = await run('--goal', 'Reach level 2');
    expect(result.ending.outcome, result.stdout).toBe(outcome);
    expect(checksOf(result).at(-1).conditions[0]).toMatchObject({ status: 'holds' });
    expect(checker.prompts()).toEqual([expect.stringMatching(/pass now:\n<DATA.*\nreaches 2\n/)]);
    expect(wholeRuns()).toBe(2);
  });

  test('and is cut short when another test fails', async () => {
    const { files, write } = suiteThatWaits("if (level > 1) throw new Error('Too high.');");
    const verdicts = [{ write, shell: `"${process.execPath}" -e "setTimeout(() => {}, 600000)"`, say: PASS }];
    const { run } = slowLoop(node, { files, turns: [withNewTest(node, 2)], verdicts, caps: { turns: 1 } });
    const result = await run('--goal', 'Reach level 2');
    expect(result.ending, result.stdout).toMatchObject({ outcome: 'stopped' });
    expect(checksOf(result).at(-1)).toMatchObject({ findings: [], conditions: [{ summary: '1 failed, 3 passed' }] });
  });

  test('and is asked again when the whole run finds more to tell it', async () => {
    const once = JSON.stringify(join(scratchFolder(), 'once'));
    const flake = `if (level > 1 && !existsSync(${once})) throw new Error(appendFileSync(${once}, ''));`;
    const { files, write } = suiteThatWaits(flake);
    const verdicts = [{ write, say: PASS }, '{"pass": false, "reason": "It flakes."}'];
    const { run, checker } = slowLoop(node, { files, turns: [withNewTest(node, 2)], verdicts, caps: { turns: 1 } });
    const { ending, stdout } = await run('--goal', 'Reach level 2');
    expect(ending.outcome, stdout).not.toBe('done');
    expect(checker.prompts()).toEqual([
      expect.not.stringContaining('failed once'),
      expect.stringContaining('failed once'),
    ]);
  });
});

test('a checklist runs the whole suite once for an item, however many turns that takes', async () => {
  const { write } = withNewTest(node, 3);
  const { run, wholeRuns } = slowLoop(node, {
    files: {
      ...filesOf(node, { level: 2, tests: 2, sleepMs: 0 }),
      'plan.md': '- [ ] Level 3 `check: node ready.js`\n',
    },
    done: [{ checklist: 'plan.md' }, node.check],
    caps: { retries: 4 },
    turns: [
      { write: { 'notes.js': '' } },
      { write: { ...write, 'level.js': node.source(2), 'ready.js': '' } },
      { write },
    ],
  });
  const result = await run();
  expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', turns: 3 });
  const summaries = checksOf(result).map(
    ({ conditions }) => conditions.find(({ name }) => name === node.check).summary,
  );
  expect(summaries.slice(1, 3)).toEqual([expect.stringMatching(/^is checked once/), 'partial run: 1 failed, 0 passed']);
  expect(result.events.filter(({ type }) => type === 'notice')).toEqual([]);
  expect(wholeRuns()).toBe(3);
});

test.for(['node', 'jest', 'vitest'])('%s runs a failing test without the others of its file', async (name) => {
  const suite = SUITES[name];
  const { [suite.paths.slow]: slow, ...files } = filesOf(suite, { level: 0, tests: 2, sleepMs: 0 });
  files[suite.paths.quick] += slow.slice(slow.indexOf('import { appendFileSync }'));
  const { run, wholeRuns } = slowLoop(suite, { files, turns: oneLevelATurn(suite, 2) });
  const result = await run();
  expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', turns: 2 });
  expect(progressOf(result)).toEqual(['better', 'better']);
  expect(wholeRuns()).toBe(2);
});
