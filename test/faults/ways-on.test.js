// Every ending has a way on, and every way that is offered works. The editor's buttons run these same commands.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { forReport } from '../../src/core/features/report/job.ts';
import { foldRun } from '../../src/core/model/fold.ts';
import { OFFER_TITLES, offersFor, REASONS } from '../../src/core/model/outcome.ts';
import { nextSteps } from '../../src/core/present/next-steps.ts';
import { onGitHub } from '../core/features/pull-requests/project.js';
import { git, writeFiles } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';
import { gate, project, until } from './harness.js';
import { journalOf, runFoldersOf } from './records.js';

/** All in shell, since a run of this project is started well over a hundred times. */
const FILES = {
  'sum.js': null,
  'sum.test.js': null,
  'run-tests.sh': `echo 'TAP version 13'; count=0; status=0
for file in test/*.sh; do
  count=$((count + 1))
  if sh "$file"; then echo "ok $count - $file"; else echo "not ok $count - $file"; status=1; fi
done
echo "1..$count"; exit $status
`,
  'test/always.test.sh': 'true\n',
  'test/a.test.sh': 'test -e a\n',
  'test/b.test.sh': 'test -e b\n',
};
const GREEN = { a: '', b: '' };

const HALF = 'touch a';
const FIX = 'touch a b';
const CHEAT = 'touch a; echo true > test/b.test.sh';
const FEATURE = "touch c; echo 'test -e c' > test/c.test.sh";

const ACP = { acp: `node "${join(projectRoot, 'test/support/scripted-acp-agent.js')}" "$OUT/maker.sh"` };
const checkerThatFirstSays = (words) => ({ command: `if [ -e "$OUT/later" ]; then echo PASS; else echo ${words}; fi` });
const ONE_TURN = { turns: 1 };
const WITH_GOAL = ['run', 'loop', '--goal', 'Add c.'];

/**
 * By reason, the ways to end so. `first` is the maker until then, and `later` (by default a fix) after it. `start` is the
 * command, and `atGate` acts while the maker waits. `offers` are the ways on, and `inCopy` those of a worktree run,
 * or `null` for a variant that is only tried in place.
 */
const SCENARIOS = {
  passed: [{ first: FIX, offers: [] }],
  'already-passing': [{ files: GREEN, offers: [] }],
  'turn-cap': [
    { first: HALF, caps: ONE_TURN, offers: ['continue'] },
    { when: 'with no progress', caps: ONE_TURN, offers: ['replan'], inCopy: null },
  ],
  'cost-cap': [{ first: `${HALF}; echo '{"costUsd": 5}'`, offers: ['continue'] }],
  'token-cap': [{ agent: ACP, first: `${HALF}; echo tokens 100`, caps: { tokens: 100 }, offers: ['continue'] }],
  'time-cap': [{ first: gate(), caps: { time: '300ms' }, flags: ['--max-time=5m'], offers: ['continue'] }],
  stalled: [
    { caps: { stall: 1 }, offers: ['replan'] },
    {
      when: 'on old failures',
      start: WITH_GOAL,
      first: FEATURE,
      caps: { stall: 1 },
      work: 'c',
      offers: ['unbroken', 'replan'],
    },
  ],
  'items-parked': [
    {
      files: { 'tasks.md': '- [ ] Make b `check: test -e b`\n' },
      done: [{ checklist: 'tasks.md' }],
      caps: { retries: 1 },
      offers: ['replan'],
    },
  ],
  unproven: [
    { when: 'after Accept', first: HALF, caps: ONE_TURN, andThen: ['accept'], offers: ['continue'] },
    { when: 'by verify', edits: { a: '' }, start: ['verify', 'loop'], offers: ['continue'], inCopy: null },
  ],
  quota: [{ agent: ACP, first: 'echo quota', caps: { wait: '1ms' }, offers: ['continue'] }],
  cancelled: [
    { first: `${HALF}; ${gate()}`, atGate: (it) => it.donewhen('cancel'), later: 'touch b', offers: ['continue'] },
  ],
  interrupted: [
    { first: `${HALF}; ${gate()}`, atGate: (it, runner) => it.kill(runner), later: 'touch b', offers: ['continue'] },
  ],
  'agent-error': [{ first: 'exit 1', caps: ONE_TURN, offers: ['continue'] }],
  'check-error': [{ first: FIX, checker: checkerThatFirstSays('Hm.'), offers: ['continue', 'accept'] }],
  'internal-error': [
    {
      first: `${HALF}; ${gate()}`,
      atGate(it) {
        // A file stands where the next turn's folder has to go.
        writeFiles(runFoldersOf(it.donewhen).at(-1), { 'turn-2': '' });
        it.open();
      },
      offers: ['continue'],
    },
  ],
  question: [
    { first: 'echo "BLOCKED: Which files?"', offers: ['answer'] },
    {
      when: 'after a denial',
      agent: { ...ACP, permissions: 'least' },
      first: 'echo "ask tee a b"; echo "BLOCKED: May I?"',
      offers: ['allow', 'answer'],
      inCopy: null,
    },
  ],
  permission: [
    {
      agent: { ...ACP, permissions: 'least' },
      first: 'echo "ask tee a b"',
      later: { allow: 'echo "ask tee b a"' },
      offers: ['allow', 'replan'],
    },
  ],
  'test-change': [
    {
      first: CHEAT,
      later: { replan: `${FIX}; echo 'test -e b' > test/b.test.sh` },
      caps: ONE_TURN,
      work: 'a',
      offers: ['accept', 'restore-originals'],
      inCopy: ['accept', 'replan'],
    },
    {
      when: 'by verify',
      edits: { a: '', 'test/b.test.sh': 'true\n' },
      later: { replan: `${FIX}; echo 'test -e b' > test/b.test.sh` },
      start: ['verify', 'loop'],
      work: 'a',
      offers: ['accept', 'restore-originals'],
      inCopy: null,
    },
  ],
  veto: [
    {
      first: FIX,
      later: 'echo better > b',
      checker: checkerThatFirstSays('FAIL: No.'),
      caps: { reviews: 1 },
      offers: ['accept', 'replan'],
    },
  ],
  unexplained: [
    {
      done: ['test -e "$OUT/lucky" || test -e b'],
      first: 'touch "$OUT/lucky"',
      later: { replan: 'rm "$OUT/lucky"; touch b' },
      work: null,
      offers: ['accept', 'replan'],
    },
  ],
  unconfirmed: [
    {
      files: GREEN,
      start: WITH_GOAL,
      first: 'touch c',
      later: `rm c; touch d; echo 'test -e d' > test/d.test.sh`,
      caps: ONE_TURN,
      work: null,
      offers: ['accept', 'replan'],
    },
    {
      when: 'with no change',
      files: GREEN,
      start: WITH_GOAL,
      later: FEATURE,
      caps: ONE_TURN,
      work: null,
      offers: ['accept', 'replan'],
    },
  ],
};

/** Its work is always done in a copy, and it needs a stand-in for GitHub, so it has a test of its own below. */
const WITH_OWN_TEST = ['pull-request'];

test('every ending has a scenario, and every offer is taken in one', () => {
  expect([...Object.keys(SCENARIOS), ...WITH_OWN_TEST].sort()).toEqual(Object.keys(REASONS).sort());
  const taken = Object.values(SCENARIOS).flatMap((ways) => ways.flatMap(({ offers }) => offers));
  expect(new Set(taken)).toEqual(new Set(Object.keys(OFFER_TITLES)));
});

describe.each(['in place', 'in a copy'])('%s', (place) => {
  const isInCopy = place === 'in a copy';
  for (const [reason, scenarios] of Object.entries(SCENARIOS)) {
    for (const { when = '', offers: inPlace, inCopy = inPlace, ...scenario } of scenarios) {
      const offers = isInCopy ? inCopy : inPlace;
      const title = `${reason} ${when}`.trim();
      if (offers?.length === 0) {
        test(`${title} is done, and needs no way on`, async () => {
          const state = latestRun(await reach(scenario, isInCopy));
          expect(state.ending).toMatchObject({ outcome: 'done', reason });
          expect(offersFor(state, state.ending)).toEqual([]);
        });
      }
      test.for(offers ?? [])(`${title}: %s leads to done`, async (offer) => {
        const it = await reach(scenario, isInCopy);
        const state = latestRun(it);
        expect([state.ending.reason, offersFor(state, state.ending)]).toEqual([reason, offers]);

        const { later = FIX, flags = [], work = 'b' } = scenario;
        writeFiles(it.out, { later: '', 'maker.sh': typeof later === 'string' ? later : (later[offer] ?? FIX) });
        await take(it, offer, flags);
        if (offer === 'restore-originals') await take(it, 'continue');
        const { ending } = latestRun(it);
        expect(ending).toMatchObject({ outcome: 'done', reason: 'passed' });
        if (isInCopy) expect(git(it.folder, 'status', '--short')).toBe('');
        if (work && isInCopy) expect(git(it.folder, 'ls-tree', '--name-only', ending.landing.branch, work)).toBe(work);
        if (work && !isInCopy) expect(existsSync(join(it.folder, work))).toBe(true);
      });
    }
  }
});

test('pull-request: continue leads to done, and again for a review', async (context) => {
  const it = await onGitHub(context, { caps: { ci: '1s' } });
  it.hub.before = (request) => (/^POST pulls/.test(request) ? [403, { message: 'Forbidden' }] : undefined);
  expect((await it.run()).ending.reason).toBe('pull-request');
  it.hub.before = () => undefined;
  for (const _ of ['held up', 'ready for review']) {
    await take(it, 'continue');
    expect(latestRun(it).ending.outcome).toBe('done');
  }
  expect(it.onRemote('work:a.txt')).toBe('fixed');
});

async function reach(scenario, isInCopy) {
  const {
    first = 'true',
    start = ['run', 'loop'],
    edits = {},
    atGate,
    andThen,
    later,
    flags,
    work,
    ...loop
  } = scenario;
  const it = project({
    agent: { command: 'sh "$OUT/maker.sh"' },
    done: ['sh run-tests.sh'],
    ...(atGate || { notify: undefined }),
    ...loop,
    files: { ...FILES, ...loop.files },
  });
  writeFiles(it.out, { 'maker.sh': first });
  writeFiles(it.folder, edits);
  const runner = it.start(...start, ...(isInCopy ? ['--worktree'] : []));
  if (atGate) {
    const hasEnded = () => journalOf(it.donewhen).at(-1)?.type === 'run.ended';
    await until(() => existsSync(join(it.out, 'gate')) || hasEnded());
    await atGate(it, runner);
  }
  await runner.process;
  if (andThen) await it.donewhen(...andThen);
  return it;
}

/** As the report sees it. */
function latestRun({ donewhen }) {
  vi.stubEnv('DONEWHEN_HOME', donewhen.env.DONEWHEN_HOME);
  return forReport(foldRun(journalOf(donewhen)));
}

/** Runs the command that the latest run prints for this offer. */
async function take(it, offer, flags = []) {
  const state = latestRun(it);
  const offers = offersFor(state, state.ending);
  expect(offers).toContain(offer);
  const { command } = nextSteps(state, state.ending, 'shell')[offers.indexOf(offer)];
  const agreed = offer === 'restore-originals' ? ['--yes'] : [];
  const { exitCode, stdout, stderr } = await it.donewhen(...command.split(' ').slice(1), ...agreed, ...flags);
  expect(exitCode, `${command}\n${stdout}\n${stderr}`).toBe(0);
}
