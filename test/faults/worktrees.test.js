import { existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN, FIXED, fix, SKIPPED, skip } from '../core/engine/project.js';
import { git, readText, writeFiles } from '../support/scratch.js';
import { scriptedAgent } from '../support/scripted-loop.js';
import { gate, project, TESTS } from './harness.js';
import { leasedCopies } from './records.js';

const branches = (folder) => git(folder, 'branch', '--list', '--format=%(refname:short)', 'donewhen/*');
const changedOn = (folder, ref) => git(folder, 'diff', '--name-only', 'start', ref);

function inWorktree(options) {
  const it = project({ worktree: true, ...options });
  git(it.folder, 'tag', 'start');
  return it;
}

function expectNoLeasedCopy(donewhen) {
  expect(leasedCopies(donewhen)).toEqual([]);
}

test('three loops land in three ways at once, while the person keeps editing and committing', async () => {
  const modes = ['apply', 'commit', 'branch'];
  const loopFor = (land) => {
    const { command } = scriptedAgent([{ write: { [`${land}.txt`]: 'Made.' }, shell: gate(land) }]);
    return JSON.stringify({ agent: { command }, done: [`test -f ${land}.txt`], worktree: true, land });
  };
  const it = inWorktree({ files: Object.fromEntries(modes.map((land) => [`.donewhen/${land}.yaml`, loopFor(land)])) });
  writeFiles(it.folder, { 'draft.md': 'Before.' });
  const runners = modes.map((land) => it.start('run', land));
  for (const land of modes) await it.reaches(land);
  writeFiles(it.folder, { 'draft.md': 'During.', 'sum.js': FIXED });
  git(it.folder, 'commit', '-qm', 'Mine', 'sum.js');
  for (const land of modes) it.open(land);

  const landings = (await Promise.all(runners.map(({ ended }) => ended))).map(({ landing }) => landing);
  expect(landings.map(({ result }) => result)).toEqual(['applied', 'committed', 'branched']);
  expect(git(it.folder, 'status', '--short')).toBe('?? apply.txt\n?? draft.md');
  expect([changedOn(it.folder, 'main'), changedOn(it.folder, landings[2].branch)]).toEqual([
    'commit.txt\nsum.js',
    'branch.txt',
  ]);
  expect(readText(it.folder, 'draft.md')).toBe('During.');
  expectNoLeasedCopy(it.donewhen);
});

test.each([
  ['apply', false, '', ' M sum.js'],
  ['commit', false, 'sum.js', ''],
  ['branch', false, 'sum.js', ''],
  ['apply', true, '', ' M sum.js'],
  ['commit', true, 'sum.js', ''],
  ['branch', true, 'sum.js', ''],
])(
  "land: %s with worktree: %s takes the maker's change, and nothing of the person's, setup's or the check's",
  async (land, worktree, committed, status) => {
    const own = worktree ? { setup: 'echo built > built.txt' } : {};
    const { run, folder, donewhen } = inWorktree({
      land,
      worktree,
      ...own,
      turns: [fix],
      done: [`echo ran > ran.txt; ${TESTS}`],
    });
    writeFiles(folder, { 'draft.md': 'Mine.' });
    const { landing } = (await run()).ending;
    expect(changedOn(folder, landing.branch ?? 'main')).toBe(committed);
    expect(git(folder, 'status', '--short', '--untracked-files=no')).toBe(status);
    expect(git(folder, 'ls-files', '--others')).toBe(worktree ? 'draft.md' : 'draft.md\nran.txt');
    expectNoLeasedCopy(donewhen);
  },
);

test.each(['apply', 'commit'])(
  "land: %s never goes over the person's newer edit, and keeps the result on a branch",
  async (land) => {
    const it = inWorktree({ land, turns: [{ ...fix, shell: gate() }] });
    const runner = it.start();
    await it.reaches();
    writeFiles(it.folder, { 'sum.js': '// Mine.\n' });
    it.open();
    const { landing } = await runner.ended;
    expect(landing).toMatchObject({ result: 'kept', summary: expect.stringContaining('sum.js') });
    expect([readText(it.folder, 'sum.js'), `${git(it.folder, 'show', `${landing.branch}:sum.js`)}\n`]).toEqual([
      '// Mine.\n',
      FIXED,
    ]);
    expectNoLeasedCopy(it.donewhen);
  },
);

test.each([
  ['commit', false],
  ['commit', true],
  ['branch', false],
  ['branch', true],
])('land: %s with worktree: %s gives items that edit neighbouring lines a commit each', async (land, worktree) => {
  const names = ['one', 'two', 'three'];
  const list = (mark) => names.map((name) => `- [${mark}] Say ${name} \`check: grep ${name} said.txt\``).join('\n');
  const turns = names.map((name) => ({ shell: `echo ${name} >> said.txt` }));
  const { run, folder } = inWorktree({
    land,
    worktree,
    turns,
    files: { 'tasks.md': list(' ') },
    done: [{ checklist: 'tasks.md' }],
  });
  const tip = (await run()).ending.landing.branch ?? 'main';
  expect(git(folder, 'log', '--format=%s', `start..${tip}`).split('\n')).toHaveLength(3);
  expect(['tasks.md', 'said.txt'].map((path) => git(folder, 'show', `${tip}:${path}`))).toEqual([
    list('x'),
    names.join('\n'),
  ]);
});

test('ignored files that are part of the work do not go with the worktree', async () => {
  const { run } = inWorktree({
    files: { '.gitignore': 'out/\n*.local' },
    setup: 'mkdir out; echo > setup.local',
    done: [{ file: 'out/report' }],
    turns: [{ write: { 'out/report': 'Wanted.', 'settings.local': 'Made.' } }],
  });
  const { summary } = (await run()).ending.landing;
  const [, names, copies] = /because they are ignored: (.*)\. Copies are in (.*)\.$/.exec(summary);
  expect(names).not.toContain('setup.local');
  expect([readText(copies, 'out/report'), readText(copies, 'settings.local')]).toEqual(['Wanted.', 'Made.']);
});

test('a setup that fails spends nothing, leaves nothing, and is notified', async () => {
  const { run, folder, maker, endings, donewhen } = inWorktree({
    setup: 'echo half > built.txt; echo No network. >&2; exit 1',
  });
  const { exitCode, ending } = await run();
  expect([exitCode, ending.message, maker.prompts()]).toEqual([2, expect.stringContaining('No network.'), []]);
  expect([branches(folder), endings().length]).toEqual(['', 1]);
  expectNoLeasedCopy(donewhen);
});

test.each(['stopped', 'killed'])(
  'the work of a run that was %s is kept on a branch, and `continue` carries on with it',
  async (how) => {
    const turns = [{ write: { 'half.js': '// Half.\n' }, shell: gate() }, fix];
    const it = inWorktree({ land: 'apply', setup: 'echo built > built.txt', turns, caps: { turns: 1 } });
    const runner = it.start();
    await it.reaches();
    if (how === 'stopped') it.open();
    const { landing } = await (how === 'killed' ? it.kill(runner) : runner.ended);
    expect([changedOn(it.folder, landing.branch), git(it.folder, 'status', '--short')]).toEqual(['half.js', '']);
    expect((await it.donewhen.json('continue')).ending.outcome).toBe('done');
    expect(git(it.folder, 'status', '--short')).toBe(' M sum.js\n?? half.js');
    expectNoLeasedCopy(it.donewhen);
  },
);

test('a changed test in a worktree is not laundered by `continue`, and lands once it is accepted', async () => {
  const { run, donewhen, folder } = inWorktree({ land: 'commit', turns: [skip], caps: { turns: 1 } });
  expect((await run()).ending.reason).toBe('test-change');
  expect((await donewhen.json('continue')).ending.reason).toBe('test-change');
  expect((await donewhen.json('accept')).ending).toMatchObject({ outcome: 'done', landing: { result: 'committed' } });
  expect([readText(folder, 'sum.test.js'), readText(folder, 'sum.js')]).toEqual([SKIPPED, BROKEN]);
  expect(git(folder, 'status', '--short')).toBe('');
  expectNoLeasedCopy(donewhen);
});

test('a maker that deletes its own worktree harms nothing in the root, and nothing is leaked', async () => {
  const { run, donewhen, folder } = inWorktree({ turns: [{ shell: 'rm -rf "$PWD"' }] });
  expect((await run()).ending.reason).toBe('check-error');
  expect([git(folder, 'status', '--short'), existsSync(join(folder, 'sum.js'))]).toEqual(['', true]);
  expectNoLeasedCopy(donewhen);
});

test('every one of thousands of ignored files that a maker made in a worktree is kept', async () => {
  const shell = `node -e "fs.mkdirSync('data'); for (let n = 0; n < 5200; n++) fs.writeFileSync('data/' + n + '.csv', '')"`;
  const { run, donewhen } = inWorktree({ files: { '.gitignore': 'data/\n' }, turns: [{ ...fix, shell }] });
  expect((await run()).ending.outcome).toBe('done');
  expect(globSync('trees/*/rescued/*/data/*', { cwd: donewhen.env.DONEWHEN_HOME })).toHaveLength(5200);
});
