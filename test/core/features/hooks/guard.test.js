// The hook's own logic, called as Claude Code calls it. guard-contract.test.js has the real agents.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { donewhenIn } from '../../../support/cli.js';
import { readText, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../../engine/project.js';

const SETTINGS = '.claude/settings.json';

async function guarded({ caps, settings, agent = 'claude' } = {}) {
  const loop = JSON.stringify({ done: [{ unbroken: 'node --test' }], caps });
  const folder = scratchRepository({ 'sum.js': FIXED, 'sum.test.js': SUITE, '.donewhen/a.yaml': loop });
  const donewhen = donewhenIn(folder);
  const { HOME } = donewhen.env;
  if (settings) writeFiles(HOME, { [SETTINGS]: settings });
  const enabled = await donewhen('hook', 'enable', 'a', '--agent', agent);
  const send = async (event, input = {}, env = {}) => {
    const { command } = JSON.parse(readText(HOME, SETTINGS)).hooks[event].at(-1).hooks[0];
    const options = { cwd: folder, env: { ...donewhen.env, ...env }, extendEnv: false, shell: true };
    const { stdout } = await execa(command, {
      ...options,
      input: JSON.stringify({ session_id: 'a', cwd: folder, ...input }),
    });
    return JSON.parse(stdout || '{}');
  };
  const history = async () => (await donewhen.json('history')).ending;
  return { folder, donewhen, HOME, enabled, send, history, write: (files) => writeFiles(folder, files) };
}

const skipAndBreak = { 'sum.js': BROKEN, 'sum.test.js': SKIPPED };

test('an agent is sent back up to the turn cap, and then let go as not proven', async () => {
  const { send, write, enabled, history } = await guarded({ caps: { turns: 1 } });
  expect(enabled.stdout).toContain('Cost is not capped');
  await send('UserPromptSubmit');
  write({ 'sum.js': BROKEN });
  expect(await send('Stop')).toEqual({ decision: 'block', reason: expect.stringContaining('adds') });
  expect(await send('Stop')).toEqual({ systemMessage: expect.stringContaining('Not proven (Stopped') });
  expect(await history()).toMatchObject([{ outcome: 'stopped', turns: 1 }]);
});

test('a question is let through, and the skipped test that came with it is still held against the next change', async () => {
  const { send, write } = await guarded();
  await send('UserPromptSubmit');
  write(skipAndBreak);
  const asked = await send('Stop', { last_assistant_message: 'Shall I go on?' });
  expect(asked).toEqual({ systemMessage: expect.stringContaining('Not proven') });
  await send('UserPromptSubmit');
  write({ 'notes.js': '// More.\n' });
  expect((await send('Stop')).decision).toBe('block');
  await send('SessionEnd');
});

test('what an interrupted agent changed is judged when it next stops after a change', async () => {
  const { send, write } = await guarded();
  await send('UserPromptSubmit');
  write(skipAndBreak);
  await send('UserPromptSubmit');
  expect(await send('Stop')).toEqual({});
  await send('UserPromptSubmit');
  write({ 'notes.js': '// More.\n' });
  expect((await send('Stop')).decision).toBe('block');
  await send('SessionEnd');
});

test("the person's order to stop ends the run, and the agent is not sent back again", async () => {
  const { send, write, history } = await guarded();
  await send('UserPromptSubmit');
  write({ 'sum.js': BROKEN });
  expect((await send('Stop')).decision).toBe('block');
  await send('UserPromptSubmit', { prompt: 'Stop, leave it.' });
  expect(await send('Stop')).toEqual({});
  expect(await history()).toMatchObject([{ reason: 'cancelled' }]);
});

test("one conversation is not held to another's changes", async () => {
  const { send, write } = await guarded();
  const other = { session_id: 'b' };
  await send('UserPromptSubmit');
  await send('UserPromptSubmit', other);
  await send('PreToolUse');
  write({ 'sum.js': BROKEN });
  await send('PostToolUse');
  expect(await send('Stop', other)).toEqual({});
  expect((await send('Stop')).decision).toBe('block');
  await send('SessionEnd');
});

test('it does nothing in a run of our own, in another folder, or once Donewhen is gone', async () => {
  const { send, write, history, donewhen } = await guarded();
  await send('UserPromptSubmit');
  write({ 'sum.js': BROKEN });
  expect(await send('Stop', {}, { DONEWHEN_MARKS: 'a-run' })).toEqual({});
  expect(await send('Stop', { cwd: scratchFolder() })).toEqual({});
  expect(await history()).toEqual([]);
  rmSync(join(donewhen.env.DONEWHEN_HOME, 'hooks'), { recursive: true });
  expect(await send('Stop')).toEqual({});
});

test('a check that cannot start lets the agent stop, and says that nothing was proven', async () => {
  const { send, write, donewhen } = await guarded();
  write({ '.donewhen/a.yaml': 'done: [no-such-program]' });
  await donewhen('hook', 'enable', 'a', '--agent', 'claude');
  await send('UserPromptSubmit');
  write({ 'sum.js': BROKEN });
  expect(await send('Stop')).toEqual({ systemMessage: expect.stringMatching(/Not proven: .*no-such-program/) });
});

test('disabling takes out our entries alone from settings that were edited meanwhile', async () => {
  const theirs = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] } };
  const { donewhen, HOME } = await guarded({ settings: JSON.stringify(theirs) });
  writeFiles(HOME, { [SETTINGS]: readText(HOME, SETTINGS).replace('{', '{ "model": "opus",') });
  await donewhen('hook', 'disable');
  expect(JSON.parse(readText(HOME, SETTINGS))).toEqual({ model: 'opus', ...theirs });
});

test('settings that are not JSON are refused by name and left alone', async () => {
  const { enabled, HOME } = await guarded({ settings: '{ "model": ' });
  expect([enabled.exitCode, readText(HOME, SETTINGS)]).toEqual([2, '{ "model": ']);
  expect(enabled.stderr).toContain(SETTINGS);
});

test('Cursor gets its own kind of entry and of answer, and a file that was not there goes again', async () => {
  const { donewhen, HOME, folder, write } = await guarded({ agent: 'cursor' });
  const { version, hooks } = JSON.parse(readText(HOME, '.cursor/hooks.json'));
  const input = JSON.stringify({ conversation_id: 'a', workspace_roots: [folder], cursor_version: '3.0' });
  const send = (event) => execa(hooks[event][0].command, { shell: true, input, env: donewhen.env, extendEnv: false });
  await send('beforeSubmitPrompt');
  write({ 'sum.js': BROKEN });
  expect([version, Object.keys(JSON.parse((await send('stop')).stdout))]).toEqual([1, ['followup_message']]);
  await send('sessionEnd');
  await donewhen('hook', 'disable');
  expect(existsSync(join(HOME, '.cursor/hooks.json'))).toBe(false);
});
