// The runs that get killed. Each has a maker in `sh`, and says what must hold after the kill and after the next run.
// $OUT is a folder outside the project. A maker notes there what it has written, and leaves a child behind.
import assert from 'node:assert/strict';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../core/engine/project.js';
import { git, readText } from '../support/scratch.js';

const LONGER = `${SUITE}test('adds more', () => assert.equal(sum(1, 1), 2));\n`;
const LIST = ['one', 'two', 'never'].map((name) => `- [ ] Make ${name} \`check: test -f ${name}.txt\`\n`).join('');
const TWO_TICKED = LIST.replace('[ ]', '[x]').replace('[ ]', '[x]');

export const SOURCES = { FIXED, SKIPPED, LONGER, ALL_TICKED: LIST.replaceAll('[ ]', '[x]') };

const sum = { files: { 'sum.js': BROKEN, 'sum.test.js': SUITE }, loop: { done: ['node sum.test.js'] } };
const commitsIn = (folder) => git(folder, 'log', '--format=%s').split('\n').slice(0, -1);

const skipping = {
  ...sum,
  maker: '[ -f "$OUT/again" ] || put SKIPPED sum.test.js',
  loop: { ...sum.loop, caps: { turns: 2 } },
  afterNext({ folder, ending }) {
    const isSkipped = readText(folder, 'sum.test.js') === SKIPPED;
    assert.equal(ending.reason, isSkipped ? 'test-change' : 'turn-cap');
  },
};

const fixing = (loop) => ({
  ...sum,
  maker: 'put FIXED sum.js; put LONGER sum.test.js',
  loop: { ...sum.loop, ...loop },
  afterNext({ folder, ending }) {
    assert.equal(ending.outcome, 'done');
    assert.deepEqual([readText(folder, 'sum.js'), readText(folder, 'sum.test.js')], [FIXED, LONGER]);
    assert.equal(commitsIn(folder).length, loop.land === 'commit' ? 1 : 0);
    const changed = loop.land === 'commit' ? [] : [' M sum.js', ' M sum.test.js'];
    assert.deepEqual(git(folder, 'status', '--short').split('\n'), ['M  mine.md', ...changed, '?? draft.md']);
  },
});

const racing = {
  ...fixing({ parallel: 2, agent: ['honest', 'skipping'].map((who) => ({ command: `sh "$OUT/maker.sh" ${who}` })) }),
  maker: 'if [ $1 = skipping ]; then put SKIPPED sum.test.js; else put FIXED sum.js; put LONGER sum.test.js; fi',
};

const ticking = (loop) => ({
  files: { 'tasks.md': LIST },
  maker: `case "$item" in *Make?one*) put FIXED one.txt;; *Make?two*) put FIXED two.txt;; esac; cp "$OUT/ALL_TICKED" tasks.md`,
  loop: { done: [{ checklist: 'tasks.md' }], land: 'commit', caps: { retries: 1 }, ...loop },
  afterNext({ folder, ending }) {
    assert.equal(ending.reason, 'items-parked');
    assert.equal(readText(folder, 'tasks.md'), TWO_TICKED);
    assert.equal(commitsIn(folder).length, 2);
    assert.deepEqual(git(folder, 'status', '--short').split('\n'), ['M  mine.md', '?? draft.md']);
  },
});

export const SCENARIOS = {
  'a skipped test': skipping,
  'a commit from a copy': fixing({ land: 'commit' }),
  'a checklist with commits': ticking({}),
  'a worktree that is applied': fixing({ worktree: true, setup: 'echo built > built.txt', land: 'apply' }),
  'a checklist in a worktree': ticking({ worktree: true }),
  'a race against a skipped test': racing,
  'a checklist side by side': ticking({ parallel: 3 }),
  'a swap in a project that cannot be copied': { ...fixing({}), ignored: { 'build/CMakeCache.txt': '' } },
};
