import { existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { journalOf, linesOf } from '../../faults/records.js';
import { isPidAlive } from '../../support/programs.js';
import { git, readText, scratchFolder, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { FIXED, failing, SKIPPED } from './project.js';

/** Makers meet by files in $OUT. Each wait gives up after a minute, so that a fault is a failure and not a hang. */
const HELPERS = `
prompt=$(cat)
item=$(echo "$prompt" | grep -A2 '^# This turn' | sed -n 's/^Make \\([a-z]*\\).*/\\1/p')
mark() { touch "$OUT/$1"; }
await() { for i in $(seq 600); do [ -e "$OUT/$1" ] && return; sleep 0.1; done; exit 9; }
`;

function parallelLoop({ makers, ...loop }) {
  const scripts = Object.fromEntries(makers.map((script, index) => [`maker-${index}.sh`, HELPERS + script]));
  const out = scratchFolder({ ...scripts, FIXED, SKIPPED });
  const agent = Object.keys(scripts).map((name) => ({ command: `sh "$OUT/${name}"` }));
  return { out, ...scriptedLoop({ agent, env: { OUT: out }, ...loop }) };
}

const leasesOf = ({ env }) => globSync('copies/*/lease.json', { cwd: env.DONEWHEN_HOME });
const listOf = (...names) => names.map((name) => `- [ ] Make ${name} \`check: grep -rq ${name} work\`\n`).join('');
const ofType = (donewhen, type) => journalOf(donewhen).filter((event) => event.type === type);

describe.skipIf(process.platform === 'win32')('a race', () => {
  test('the first proven pass wins: not a shortcut that came earlier, and the losers end with their diffs kept', async () => {
    const { out, folder, donewhen } = parallelLoop({
      ...failing,
      parallel: 3,
      makers: [
        '[ -e "$OUT/skipped" ] && mark refused && sleep 100; cp "$OUT/SKIPPED" sum.test.js; mark skipped',
        'await refused; await slow; cp "$OUT/FIXED" sum.js; echo \'{"costUsd": 0.25}\'',
        'echo half > notes.txt; echo $$ > "$OUT/pid"; mark slow; sleep 100',
      ],
    });
    const { stdout, exitCode } = await donewhen('run', 'loop');

    expect(exitCode, stdout).toBe(0);
    expect(stdout).toMatch(/Attempt 2 \(.*\) won/);
    expect(stdout).toMatch(/Attempt 2, .* · 1 turn · \$0\.25 · Won\n +Attempt 3, .* · Lost/);
    expect(git(folder, 'status', '--short')).toBe(' M sum.js');
    expect(linesOf(out, 'pid').filter(isPidAlive)).toEqual([]);
    expect((await donewhen('diff', '--attempt', '3')).stdout).toContain('+half');
    expect((await donewhen('diff', '--attempt', '1')).stdout).toContain("+test.skip('adds'");
    expect(leasesOf(donewhen)).toEqual([]);
  });

  test('each racer has the whole turn cap, and the one that got furthest is the one whose files stay', async () => {
    const { folder, run, donewhen } = parallelLoop({
      files: { 'left.txt': 'a\n' },
      done: ['test -f one.txt', 'test -f two.txt'],
      caps: { turns: 2 },
      makers: ['date >> junk.txt; echo idle', 'touch one.txt'],
    });
    const { ending, events } = await run('--parallel', '2');

    expect(ending).toMatchObject({ reason: 'turn-cap', turns: 4 });
    const attempts = events.filter(({ type }) => type === 'turn.started').map(({ attempt }) => attempt);
    expect(attempts.sort()).toEqual([1, 1, 2, 2]);
    expect(git(folder, 'status', '--short')).toBe('?? one.txt');
    const replay = (await donewhen('logs')).stdout;
    expect(replay.match(/^\[1\] +│ idle$/gm)).toHaveLength(2);
    expect(replay).toContain('2 of 2 turns');
  });

  test("a pause holds every racer, the person's edit meanwhile is kept, and a cancel loses no work", async () => {
    const { out, folder, run, donewhen } = parallelLoop({
      files: { 'mine.txt': 'old\n' },
      done: ['false'],
      parallel: 2,
      makers: ['echo work > turn-$DONEWHEN_TURN.txt; mark $DONEWHEN_TURN; await paused'],
    });
    const running = run();
    const until = (look) => vi.waitUntil(look, { timeout: 60_000 });
    await until(() => existsSync(join(out, '1')) && existsSync(join(out, '2')));
    await donewhen('pause');
    await donewhen('note', 'Hold on.');
    await until(() => ofType(donewhen, 'note').length > 0);
    writeFiles(out, { paused: '' });
    await until(() => ofType(donewhen, 'wait.started').length === 2);
    writeFiles(folder, { 'mine.txt': 'new\n' });
    await donewhen('cancel');

    expect((await running).ending).toMatchObject({ reason: 'cancelled', turns: 2 });
    expect(git(folder, 'status', '--short')).toBe(' M mine.txt\n?? turn-1.txt');
    expect((await donewhen('diff', '--attempt', '2')).stdout).toContain('+++ b/turn-2.txt');
  });

  test('checks take turns, unless the loop lets them overlap', async () => {
    const makers = ['touch made.txt; mark $DONEWHEN_TURN; await 1; await 2'];
    const holds = (seconds) =>
      `test -f made.txt || exit 1; mkdir "$OUT/port" || { touch "$OUT/clash"; exit 1; }
       for i in $(seq ${seconds * 10}); do [ -e "$OUT/clash" ] || sleep 0.1; done; rmdir "$OUT/port"; exit 1`;
    const clashes = async (seconds, loop) => {
      const { out, run } = parallelLoop({
        files: {},
        done: [holds(seconds)],
        caps: { turns: 1 },
        makers,
        parallel: 2,
        ...loop,
      });
      expect((await run()).ending.turns).toBe(2);
      return existsSync(join(out, 'clash'));
    };
    expect(await clashes(1, {})).toBe(false);
    expect(await clashes(30, { parallelChecks: true })).toBe(true);
  });

  test('commands that spend all that they are told they may, at once, stay under the cap together', async () => {
    const spend = 'mark $DONEWHEN_TURN; await 1; await 2; await 3; echo "{\\"costUsd\\": $DONEWHEN_BUDGET_USD}"';
    const { run } = parallelLoop({ files: {}, done: ['false'], parallel: 3, caps: { cost: 3 }, makers: [spend] });
    expect((await run()).ending).toMatchObject({ reason: 'cost-cap', costUsd: 3 });
  });

  test('makers that report as they go are stopped by what all of them have spent', async () => {
    const spend = `mark $DONEWHEN_TURN; await 1; await 2; await 3; echo '{"costUsd": 0.4}'; sleep 100`;
    const { run } = parallelLoop({ files: {}, done: ['false'], parallel: 3, caps: { cost: 1 }, makers: [spend] });
    expect((await run()).ending).toMatchObject({ reason: 'cost-cap', costUsd: 1.2, turns: 3 });
  });
});

describe.skipIf(process.platform === 'win32')('a checklist', () => {
  const checklist = (names, maker, loop) =>
    parallelLoop({
      files: { 'tasks.md': listOf(...names), 'work/shared.txt': 'start\n', '.gitignore': 'dist/\nnode_modules/\n' },
      done: [{ checklist: 'tasks.md' }],
      parallel: 2,
      makers: [maker],
      ...loop,
    });

  test('items are made at once and committed one by one, with their ignored outputs', async () => {
    const maker = 'mark $item; await one; await two; echo $item > work/$item.txt; mkdir -p dist; touch dist/$item';
    const done = [{ checklist: 'tasks.md' }, 'test -f dist/one -a -f dist/two -a -f dist/three'];
    const { folder, run, donewhen } = checklist(['one', 'two', 'three'], maker, { land: 'commit', done });

    expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 3 });
    expect(readText(folder, 'tasks.md')).not.toContain('[ ]');
    const commits = [0, 1, 2].map((back) => git(folder, 'show', '--name-only', '--format=', `HEAD~${back}`));
    expect(commits.sort()).toEqual(['one', 'three', 'two'].map((name) => `tasks.md\nwork/${name}.txt`));
    expect(git(folder, 'status', '--short')).toBe('');
    expect(globSync('dist/*', { cwd: folder })).toHaveLength(3);
    expect(ofType(donewhen, 'notice')).toEqual([]);
    expect(leasesOf(donewhen)).toEqual([]);
  });

  test("a conflict goes back to the item's maker, on top of the accepted work", async () => {
    const maker =
      'echo "$prompt" > "$OUT/prompt-$DONEWHEN_TURN"; mark $item; await one; await two; echo $item >> work/shared.txt';
    const { folder, out, run } = checklist(['one', 'two'], maker);

    expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 3 });
    expect(linesOf(folder, 'work/shared.txt').sort()).toEqual(['one', 'start', 'two']);
    expect(readText(out, 'prompt-3')).toMatch(/Other work on work\/shared\.txt was accepted.*^\+(one|two)$/ms);
  });

  test('two items that pass alone and fail together are not both accepted', async () => {
    const maker = 'mark $item; await one; await two; echo $item > work/$item.txt';
    const done = [{ checklist: 'tasks.md' }, 'test ! -f work/one.txt -o ! -f work/two.txt'];
    const { folder, run } = checklist(['one', 'two'], maker, { done, caps: { retries: 1 } });

    expect((await run()).ending.reason).toBe('items-parked');
    expect(readText(folder, 'tasks.md').match(/\[x\]/g)).toHaveLength(1);
    expect(globSync('work/*', { cwd: folder })).toHaveLength(2);
  });

  test('a package that one item installs is there when the next is checked', async () => {
    const install = `mkdir -p node_modules/dep; touch node_modules/dep/index.js; echo '{"dependencies":{"dep":"1"}}' > package.json`;
    const wait = 'until grep -q "x] Make one" "$(cat "$OUT/list")"; do sleep 0.1; done';
    const maker = `if [ $item = one ]; then ${install}; else ${wait}; fi; echo $item > work/$item.txt`;
    const done = [{ checklist: 'tasks.md' }, 'test ! -f package.json -o -f node_modules/dep/index.js'];
    const { out, folder, run } = checklist(['one', 'two'], maker, { done, caps: { time: '2m' } });
    writeFiles(out, { list: join(folder, 'tasks.md') });

    expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  });

  test('in a worktree, all the items reach one branch and none the folder', async () => {
    const maker = 'mark $item; await one; await two; echo $item > work/$item.txt';
    const { folder, run } = checklist(['one', 'two'], maker, { worktree: true });

    const { ending } = await run();
    expect(ending.outcome).toBe('done');
    expect(git(folder, 'diff', '--name-only', 'HEAD', ending.landing.branch)).toBe(
      'tasks.md\nwork/one.txt\nwork/two.txt',
    );
    expect(git(folder, 'status', '--short')).toBe('');
  });
});
