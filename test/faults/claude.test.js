import { expect, onTestFinished, test } from 'vitest';
import { BROKEN, FIXED } from '../core/engine/project.js';
import { agentEnv } from '../support/agents.js';
import { startModel } from '../support/model/server.js';
import { create, edit, fail, rateLimit, read, say, shell, verdict } from '../support/model/steps.js';
import { readText } from '../support/scratch.js';
import { project, TESTS } from './harness.js';
import { journalOf } from './records.js';

const FIX = [read('sum.js'), edit('sum.js', BROKEN.trim(), FIXED.trim()), say('Fixed.')];
const waitsIn = (donewhen) => journalOf(donewhen).filter(({ type }) => type === 'wait.started');

async function withClaude(scripts, loop) {
  const model = await startModel(scripts);
  onTestFinished(model.close);
  return { ...project({ agent: 'claude', checker: 'off', env: agentEnv(model, 'claude'), ...loop }), model };
}

test("a rate limit and an overload are waited out, the checker's too, and use no turn", async () => {
  const overload = Array(3).fill(fail(529));
  const scripts = { maker: [...overload, ...FIX], checker: [rateLimit(6), verdict(true)] };
  const { run, donewhen } = await withClaude(scripts, { checker: undefined, caps: { turns: 1 } });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(waitsIn(donewhen).map(({ why }) => why)).toEqual(['quota', 'quota']);
});

test('a quota that resets later than `caps.wait` ends the run with that time, and `continue --wait` starts then', async () => {
  const { run, donewhen } = await withClaude({ maker: [rateLimit(6), ...FIX] }, { caps: { wait: '1s' } });
  const { ending } = await run();
  expect(ending).toMatchObject({ outcome: 'stopped', reason: 'quota', turns: 0 });
  const next = await donewhen.json('continue', '--wait');
  expect(Date.parse(next.events[0].at)).toBeGreaterThanOrEqual(Date.parse(ending.resetsAt));
  expect(next.ending).toMatchObject({ outcome: 'done', turns: 1 });
});

test('a quota that runs out in the middle of an item does not park it, or take its edits away', async () => {
  const { run, folder } = await withClaude(
    { maker: [create('half.js', 'half\n'), rateLimit(50)] },
    {
      files: { 'tasks.md': '- [ ] Make a `check: test -f a`\n' },
      done: [{ checklist: 'tasks.md' }],
      caps: { wait: '1s', retries: 1 },
    },
  );
  expect((await run()).ending).toMatchObject({ outcome: 'stopped', reason: 'quota' });
  expect(readText(folder, 'half.js')).toBe('half\n');
});

test('a wait for a quota can be cancelled', async () => {
  const it = await withClaude({ maker: [rateLimit(50)] });
  const runner = it.start();
  await it.waits('quota');
  await it.donewhen('cancel');
  expect((await runner.ended).reason).toBe('cancelled');
});

test('a bad key ends a whole checklist at its first refusal, with what to do', async () => {
  const files = { 'tasks.md': '- [ ] One `check: test -f one`\n- [ ] Two `check: test -f two`\n' };
  const { run, model, donewhen } = await withClaude(
    { maker: [fail(401)] },
    { files, done: [{ checklist: 'tasks.md' }] },
  );
  expect((await run()).ending).toMatchObject({ reason: 'agent-error', detail: expect.stringMatching(/log ?in/i) });
  expect(journalOf(donewhen).filter(({ type }) => type === 'turn.started')).toHaveLength(1);
  expect(model.requests.length).toBeLessThan(3);
});

const LEAST = ['--permissions', 'least'];
const DENIED = 'node -e "process.exit(0)"';

test('a denial does not hold up a turn that makes progress', async () => {
  const maker = [shell(DENIED), ...FIX, create('second', 'x'), say('Made.')];
  const { run, donewhen } = await withClaude({ maker }, { done: [TESTS, { file: 'second' }] });
  expect((await run(...LEAST)).ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect(journalOf(donewhen).find(({ type }) => type === 'maker.ended').denied).toEqual([DENIED]);
});

test('a denial blocks a turn without progress, and `continue --allow` lets that program run', async () => {
  const generate = 'node generate.js';
  const files = { 'generate.js': `require('node:fs').writeFileSync('sum.js', ${JSON.stringify(FIXED)});` };
  const maker = [shell(generate), say('Tried.'), shell('node ./generate.js --again'), say('Tried.')];
  const { run, donewhen } = await withClaude({ maker }, { files });
  expect((await run(...LEAST)).ending).toMatchObject({
    outcome: 'blocked',
    reason: 'permission',
    detail: generate,
    turns: 1,
  });
  expect((await donewhen.json('continue', '--allow')).ending.outcome).toBe('done');
});
