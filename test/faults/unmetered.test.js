import { execFileSync } from 'node:child_process';
import { test as anyTest, expect } from 'vitest';
import { cliPath } from '../support/cli.js';
import { openTerminal } from '../support/terminal.js';
import { needs } from '../support/toolchains.js';
import { gate, project, until } from './harness.js';
import { linesOf } from './records.js';

const test = anyTest.skipIf(process.platform === 'win32');

/** Once the gate is open, it talks and spends a dollar every three seconds for ever. `$OUT/bill` has a line for each dollar. */
const SPENDER = `${gate()}; n=0; while :; do n=$((n+1)); echo >> "$OUT/bill" $n; echo Working.; echo "{\\"costUsd\\": $n}"; sleep 3; done`;
const spending = () => project({ agent: { command: SPENDER }, done: ['false'], caps: { cost: 2 } });
const stateOf = (pid) => execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).trim()[0];

test('after Ctrl-S, a run is still metered and ends at its cap, and Ctrl-Q shows all that it printed', async (context) => {
  needs(context, 'tmux');
  const it = spending();
  const terminal = openTerminal(context, [process.execPath, cliPath, 'run', 'loop'], it.donewhen);
  await it.reaches();
  await terminal.shows('Turn 1');
  await terminal.press('C-s');
  // The terminal takes keys in its own time, and a stopped one gives no sign of having done so.
  await new Promise((resolve) => setTimeout(resolve, 500));
  it.open();
  expect(await until(() => it.endings()[0])).toMatchObject({ reason: 'cost-cap' });
  expect(linesOf(it.out, 'bill').length).toBe(2);
  expect(await terminal.screen()).not.toContain('Stopped');
  await terminal.press('C-q');
  await terminal.shows('exit code 1');
  expect(await terminal.screen()).toMatch(/Working\.[\s\S]*Stopped/);
});

test('while its runner is stopped, a maker is held, and afterwards it is metered to its cap', async () => {
  const it = spending();
  const runner = it.start();
  await it.reaches();
  runner.process.kill('SIGSTOP');
  await until(() => stateOf(linesOf(it.out, 'pids')[0]) === 'T');
  it.open();
  runner.process.kill('SIGCONT');
  expect(await runner.ended).toMatchObject({ reason: 'cost-cap', costUsd: linesOf(it.out, 'bill').length });
  expect(linesOf(it.out, 'bill').length).toBe(2);
  it.expectNoSurvivor();
});
