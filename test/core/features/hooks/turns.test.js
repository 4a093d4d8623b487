import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { edit, say, shell, tool, verdict } from '../../../support/model/steps.js';
import { git, scratchFolder } from '../../../support/scratch.js';
import { FIX, interactiveRun, TEST } from './terminal.js';

const DELEGATE = tool('Agent', { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose' });

describe.concurrent('each stop of the real Claude Code is a turn', () => {
  test('it is sent back with the failure, caught skipping a test, and released on a pass', async (context) => {
    const { expect } = context;
    const skipped = TEST.replace('test(', 'test.skip(');
    const run = await interactiveRun(context, {
      goal: `Make sum add. ${'It matters a great deal. '.repeat(6000)}`,
      maker: [
        say('All done, trust me.'),
        ...[edit('sum.test.js', TEST, skipped), say('Green now.')],
        ...[edit('sum.test.js', skipped, TEST), FIX, say('Fixed.')],
        say('You are welcome.'),
      ],
      checker: [verdict(true)],
    });
    await run.shows('Donewhen · Done. Every condition holds after 3 turns');
    const lastMessage = (index) => JSON.stringify(JSON.parse(run.asked()[index]).messages.slice(-2));
    expect(run.asked()[0]).toContain('turn-1/prompt.md');
    expect(lastMessage(1)).toContain('adds two numbers');
    expect(lastMessage(3)).toContain('Your changes to the originals were not accepted');
    const ending = await run.latest();
    expect(ending).toMatchObject({ outcome: 'done', turns: 3, costBasis: 'estimated' });
    expect(git(run.folder, 'status', '--porcelain', '--ignored')).toBe(' M sum.js');
    expect(existsSync(join(run.env.CLAUDE_CONFIG_DIR, 'settings.json'))).toBe(false);

    // The lock is free, and the conversation is the person's.
    expect((await run.donewhen('check', 'loop')).exitCode).toBe(0);
    await run.say('Thank you');
    await run.shows('You are welcome.');
    await run.say('/exit');
    await run.shows('exit code 0');
    expect(await run.screen()).toMatch(/^Done\n {2}Every condition holds after 3 turns/m);
    expect(await run.latest()).toEqual(ending);
  });

  test('it is sent back more often than its own limit allows, and no other hook takes it past the turn cap', async (context) => {
    const nag = { type: 'command', command: `echo '{"decision":"block","reason":"More."}'` };
    const run = await interactiveRun(context, {
      maker: [say('Done.')],
      caps: { turns: 10, stall: 20 },
      files: { '.claude/settings.json': JSON.stringify({ hooks: { Stop: [{ hooks: [nag] }] } }) },
      env: { DONEWHEN_HOME: join(scratchFolder(), "Zoë's state (1)") },
    });
    await run.shows('Donewhen · Stopped: turn cap');
    context.expect(await run.latest()).toMatchObject({ outcome: 'stopped', turns: 10, costUsd: 0.33 });
    context.expect(run.asked()).toHaveLength(10);
    context.expect(run.asked()[0]).toContain('adds two numbers');
  });

  test.for([
    ['stalled', { stall: 2 }, [say('Done.')], 2],
    ['cost cap', { cost: 0.11 }, [shell('ls')], 3],
    ['token cap', { tokens: 60_000 }, [shell('ls')], 2],
    ['cost cap', { cost: 0.11 }, [DELEGATE, shell('ls')], 3],
    ['turn cap', { steps: 2, turns: 2 }, [shell('ls')], 4],
  ])('it is released as %s under %j, and stays open', async ([title, caps, maker, responses], context) => {
    const { expect } = context;
    const run = await interactiveRun(context, { maker, caps });
    await run.shows(`Donewhen · Stopped: ${title}`);
    const ending = await run.latest();
    expect(ending).toMatchObject({ outcome: 'stopped', reason: title.replace(' ', '-') });
    expect(ending.costUsd).toBeCloseTo(0.033 * responses);
    expect(run.asked()).toHaveLength(responses);
    if (caps.steps) expect(run.asked()[2]).toContain('This is turn 2');
    await run.say('/exit');
    await run.shows('exit code 1');
  });

  test('the time cap ends a turn that would never end', async (context) => {
    const run = await interactiveRun(context, { maker: [{ ...shell('ls'), delayMs: 500 }], caps: { time: '4s' } });
    await run.shows('Stopped: time cap');
    context.expect(await run.latest()).toMatchObject({ outcome: 'stopped', reason: 'time-cap' });
  });
});
