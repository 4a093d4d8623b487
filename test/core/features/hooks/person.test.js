import { existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { readJson, writeJson } from '../../../../src/core/store/files.ts';
import { hang, say, shell } from '../../../support/model/steps.js';
import { isPidAlive } from '../../../support/programs.js';
import { readText, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { eventually } from '../../../support/terminal.js';
import { FIX, interactiveRun } from './terminal.js';

/** Loaded into every Node process. While a file called `hold` lies beside it, a hook that starts never gets to work. */
const HOLD_HOOKS = `const fs = require('node:fs');
if (process.argv.includes('_hook') && fs.existsSync(__dirname + '/hold')) {
  fs.writeFileSync(__dirname + '/held', String(process.pid));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000);
}`;

describe.concurrent('the person at the real Claude Code', () => {
  test('can interrupt, use a second one beside it, resume that and clear it, and the run goes on', async (context) => {
    const { expect } = context;
    const steps = [shell('ls'), hang(), say('I am the other one.'), FIX, say('Fixed.')];
    const run = await interactiveRun(context, { maker: steps });
    await run.whenAsked(2);
    await run.press('C-c');
    await run.shows('Interrupted');

    const id = crypto.randomUUID();
    const other = run.open(join(run.env.DONEWHEN_AGENT_PATH, 'claude'), '--session-id', id, 'Who are you?');
    await other.shows('I am the other one.');
    await other.say('/exit');
    await other.shows('exit code 0');
    expect(run.asked()).toHaveLength(3);
    expect(run.asked()[2]).not.toContain('Done when');
    expect(await run.latest()).toMatchObject({ outcome: null });

    await run.say(`/resume ${id}`);
    await run.shows('SessionStart:resume says: Donewhen');
    await run.say('/clear');
    await run.shows('SessionStart:clear says: Donewhen');
    await run.say('Go on');
    await run.shows('Donewhen · Done');
    expect(run.asked()[3]).toContain('adds two numbers');
    expect(await run.latest()).toMatchObject({ outcome: 'done', turns: 1, costUsd: 0.099 });
  });

  test.for([
    ['is gone', () => {}],
    ['is slow to die', keepStopCallAlive],
  ])(
    'can interrupt the check, and their next message carries its result, when the hook %s',
    async ([, arrange], context) => {
      const gate = scratchFolder({ open: '' });
      const done = [`until [ -e ${gate}/open ]; do touch ${gate}/reached; sleep 0.1; done; node --test`];
      const run = await interactiveRun(context, { maker: stopsEarly(() => writeFiles(gate, { open: null })), done });
      // The screen says "Donewhen is checking" from the moment the hook starts, which is before the check does.
      await eventually(() => context.expect(existsSync(join(gate, 'reached'))).toBe(true));
      arrange(run);
      await run.press('Escape');
      await run.shows('Interrupted');
      await run.say('Look again');
      await run.shows('Waiting for Donewhen');
      context.expect(run.asked()).toHaveLength(1);
      writeFiles(gate, { open: '' });
      await run.shows('Donewhen · Done');
      context.expect(run.asked()[1]).toContain('This is turn 2');
    },
  );

  test('can interrupt a stop before Donewhen hears of it, and the same turn goes on to its check', async (context) => {
    const gate = scratchFolder({ 'hold.cjs': HOLD_HOOKS });
    const run = await interactiveRun(context, {
      maker: stopsEarly(() => writeFiles(gate, { hold: '' })),
      env: { NODE_OPTIONS: `--require "${gate}/hold.cjs"` },
    });
    await eventually(() => context.expect(isPidAlive(readText(gate, 'held'))).toBe(true));
    await run.press('Escape');
    await run.shows('Interrupted');
    writeFiles(gate, { hold: null });
    await run.say('Look again');
    await run.shows('Donewhen · Done');
    context.expect(await run.latest()).toMatchObject({ outcome: 'done', turns: 1 });
  });

  test.for([
    [FIX, 'exit code 0', 'passed'],
    [shell('ls'), 'exit code 130', 'cancelled'],
  ])('can leave mid-run, and the files get their check: %#', async ([step, exit, reason], context) => {
    const run = await interactiveRun(context, { maker: [step, hang()] });
    await run.whenAsked(2);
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
    await run.whenAsked(1);
    await run.donewhen('cancel');
    context.expect(await run.ending()).toMatchObject({ reason: 'cancelled' });
    sendEdit();
    await run.shows('Donewhen · Stopped: cancelled');
    await run.say('/exit');
    await run.shows('exit code 130');
    context.expect(readText(run.folder, 'sum.js')).toContain('a - b');
  });

  test('keeps the conversation after a cancel, which ends the command at work', async (context) => {
    const files = {
      'slow.js': "require('fs').writeFileSync('pid', String(process.pid)); setTimeout(() => {}, 300_000);",
    };
    const run = await interactiveRun(context, {
      files,
      maker: [shell('node slow.js')],
      agent: { allow: ['node slow.js'] },
    });
    await eventually(() => context.expect(isPidAlive(readText(run.folder, 'pid'))).toBe(true));
    await run.donewhen('cancel');
    await run.shows('Donewhen · Stopped: cancelled');
    context.expect(isPidAlive(readText(run.folder, 'pid'))).toBe(false);
    context.expect(run.asked()).toHaveLength(1);
  });

  test('is asked about a command that is not allowed, and cannot allow it once the run has ended', async (context) => {
    const run = await interactiveRun(context, { maker: [shell('git init other')] });
    await run.shows('Do you want to proceed?');
    await run.donewhen('cancel');
    await run.shows('exit code 130');
    context.expect(await run.screen()).toMatch(/claude .*--resume[\s\S]*Stopped: cancelled/);
    context.expect(existsSync(join(run.folder, 'other'))).toBe(false);
  });

  test('is not left with the opening prompt if the run ends while Claude Code asks about trust', async (context) => {
    const run = await interactiveRun(context, { maker: [FIX], trusted: false });
    await run.shows('trust this folder');
    await run.donewhen('cancel');
    await run.shows('exit code 130');
    context.expect(run.asked()).toEqual([]);
  });
});

/** A maker that first stops with nothing done, just after `onFirstRequest`, and then makes the fix. */
function stopsEarly(onFirstRequest) {
  const steps = [say('Done.'), FIX, say('Fixed.')];
  return (_request, index) => {
    if (index === 0) onFirstRequest();
    return steps[index];
  };
}

/** Gives the waiting call a process that outlives the interrupt, so that the runner answers a hook that nobody reads. */
function keepStopCallAlive({ env }) {
  const [file] = globSync(`${env.DONEWHEN_HOME}/**/hook/*.call`);
  writeJson(file, { ...readJson(file), pid: process.pid });
}
