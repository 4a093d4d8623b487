import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { fail, hang, say, shell } from '../../../support/model/steps.js';
import { isPidAlive } from '../../../support/programs.js';
import { readText, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { eventually, FIX, interactiveRun } from './terminal.js';

const whenAsked = (run, count) => eventually(() => run.asked()[count - 1].length);
const childrenOf = (pid, ...flags) => execFileSync('pgrep', ['-P', pid, ...flags], { encoding: 'utf8' }).trim();

/** The processes that this terminal started. */
async function processesOf(run) {
  const runner = childrenOf(await run.tmux('display-message', '-p', '#{pane_pid}'));
  return { runner, claude: childrenOf(runner, '-f', 'session-id') };
}

describe.concurrent('the person at the real Claude Code', () => {
  test('can interrupt, clear it and use a second one beside it, and the run goes on', async (context) => {
    const { expect } = context;
    const steps = [shell('ls'), hang(), say('I am the other one.'), FIX, say('Fixed.')];
    const run = await interactiveRun(context, { maker: steps });
    await whenAsked(run, 2);
    await run.press('C-c');
    await run.shows('Interrupted');

    const other = run.open(join(run.env.DONEWHEN_AGENT_PATH, 'claude'), 'Who are you?');
    await other.shows('I am the other one.');
    await other.say('/exit');
    await other.shows('exit code 0');
    expect(run.asked()).toHaveLength(3);
    expect(run.asked()[2]).not.toContain('Done when');
    expect(await run.latest()).toMatchObject({ outcome: null });

    await run.say('/clear');
    await run.shows('SessionStart:clear says: Donewhen');
    await run.say('Go on');
    await run.shows('Donewhen · Done');
    expect(run.asked()[3]).toContain('adds two numbers');
    expect(await run.latest()).toMatchObject({ outcome: 'done', turns: 1, costUsd: 0.099 });
  });

  test('can interrupt the check, and their next message carries its result', async (context) => {
    const gate = scratchFolder({ open: '' });
    const done = [`while [ ! -e ${gate}/open ]; do sleep 0.1; done; node --test`];
    const steps = [say('Done.'), FIX, say('Fixed.')];
    const maker = (_request, index) => {
      if (index === 0) writeFiles(gate, { open: null });
      return steps[index];
    };
    const run = await interactiveRun(context, { maker, done });
    await run.shows('Donewhen is checking');
    await run.press('Escape');
    await run.shows('Interrupted');
    await run.say('Look again');
    await run.shows('Waiting for Donewhen');
    context.expect(run.asked()).toHaveLength(1);
    writeFiles(gate, { open: '' });
    await run.shows('Donewhen · Done');
    context.expect(run.asked()[1]).toContain('This is turn 2');
  });

  test.for([
    [FIX, 'exit code 0', 'passed'],
    [shell('ls'), 'exit code 130', 'cancelled'],
  ])('can leave mid-run, and the files get their check: %#', async ([step, exit, reason], context) => {
    const run = await interactiveRun(context, { maker: [step, hang()] });
    await whenAsked(run, 2);
    await run.press('C-c');
    await run.shows('Interrupted');
    await run.say('/exit');
    await run.shows(exit);
    context.expect(await run.latest()).toMatchObject({ reason, turns: 1, costUsd: 0.033 });
  });

  test('keeps the conversation after a cancel, which stops the edit that was on its way', async (context) => {
    let sendEdit;
    const run = await interactiveRun(context, {
      maker: () => new Promise((resolve) => (sendEdit = () => resolve(FIX))),
    });
    await whenAsked(run, 1);
    await run.donewhen('cancel');
    context.expect(await run.ending()).toMatchObject({ reason: 'cancelled' });
    sendEdit();
    await run.shows('Donewhen · Stopped: cancelled');
    await run.say('/exit');
    await run.shows('exit code 130');
    context.expect(readText(run.folder, 'sum.js')).toContain('a - b');
  });

  test('is asked about a command that is not allowed, and the time cap ends the run if they are away', async (context) => {
    const run = await interactiveRun(context, { maker: [shell('git init other')], caps: { time: '10s' } });
    await run.shows('Do you want to proceed?');
    await run.shows('exit code 1');
    context.expect(await run.screen()).toMatch(/claude .*--resume[\s\S]*Stopped: time cap/);
    context.expect(existsSync(join(run.folder, 'other'))).toBe(false);
  });
});

describe.concurrent('what goes wrong around the real Claude Code', () => {
  const env = { CLAUDE_CODE_MAX_RETRIES: '0' };

  test('a rate limit uses no turn, and a message tries again', async (context) => {
    const run = await interactiveRun(context, { maker: [fail(429), FIX, say('Fixed.')], env });
    await run.shows('API Error');
    await run.say('Try again');
    await run.shows('Donewhen · Done');
    context.expect(await run.latest()).toMatchObject({ turns: 1, costUsd: 0.066 });
  });

  test.for([
    [429, 'quota'],
    [401, 'agent-error'],
    [400, 'agent-error'],
  ])('an error %i that nobody attends to ends the run as %s', async ([status, reason], context) => {
    const run = await interactiveRun(context, { maker: [fail(status)], env, caps: { wait: '1s' } });
    context.expect(await run.ending()).toMatchObject({ outcome: 'stopped', reason, costUsd: 0 });
  });

  test('a hook that does not run traps nobody, and the run is not done', async (context) => {
    const files = { '.claude/settings.json': '{ "disableAllHooks": true }' };
    const run = await interactiveRun(context, { maker: [say('All done.')], files });
    await run.shows('exit code 1');
    context.expect(await run.screen()).toContain("does not run Donewhen's hook");
    context.expect(await run.latest()).toMatchObject({ reason: 'agent-error', turns: 1, costUsd: 0.033 });
  });

  test.for([
    ['claude', 'SIGKILL', 'agent-error'],
    ['runner', 'SIGKILL', 'interrupted'],
    ['runner', 'SIGTERM', 'cancelled'],
  ])(
    'the %s process ended by %s leaves nothing running, and is recorded as %s',
    async ([who, signal, reason], context) => {
      const run = await interactiveRun(context, { maker: [hang()] });
      await whenAsked(run, 1);
      const pids = await processesOf(run);
      process.kill(Number(pids[who]), signal);
      context.expect(await run.ending()).toMatchObject({ outcome: 'stopped', reason });
      await eventually(() => context.expect(Object.values(pids).filter(isPidAlive)).toEqual([]));
      if (reason === 'interrupted') return;
      await run.shows(' icanon');
      context.expect(await run.tmux('display-message', '-p', '#{alternate_on}#{mouse_any_flag}')).toBe('00');
    },
  );
});
