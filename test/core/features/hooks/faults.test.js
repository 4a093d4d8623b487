import { execFileSync } from 'node:child_process';
import { describe, test } from 'vitest';
import { fail, hang, say, shell } from '../../../support/model/steps.js';
import { isPidAlive } from '../../../support/programs.js';
import { writeFiles } from '../../../support/scratch.js';
import { eventually } from '../../../support/terminal.js';
import { FIX, interactiveRun } from './terminal.js';

const childrenOf = (pid, ...flags) => execFileSync('pgrep', ['-P', pid, ...flags], { encoding: 'utf8' }).trim();

/** The processes that this terminal started. */
async function processesOf(run) {
  const runner = childrenOf(await run.tmux('display-message', '-p', '#{pane_pid}'));
  return { runner, claude: childrenOf(runner, '-f', 'session-id') };
}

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

  test('a hook that breaks mid-run does not leave the agent working with no cap', async (context) => {
    const maker = async (_request, index) => {
      if (index === 1) writeFiles((await run.latest()).runFolder, { hook: null });
      return shell('ls');
    };
    const run = await interactiveRun(context, { maker, caps: { cost: 50 } });
    await run.shows('exit code 1');
    context.expect(await run.screen()).toContain("does not run Donewhen's hook");
  });

  test.for([
    ['claude', 'SIGKILL', 'agent-error'],
    ['runner', 'SIGKILL', 'interrupted'],
    ['runner', 'SIGTERM', 'cancelled'],
  ])(
    'the %s process ended by %s leaves nothing running, and is recorded as %s',
    async ([who, signal, reason], context) => {
      const run = await interactiveRun(context, { maker: [hang()] });
      await run.whenAsked(1);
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
