import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openMailbox } from '../../../../src/core/features/hooks/mailbox.ts';
import { followTranscripts } from '../../../../src/core/features/hooks/transcripts.ts';
import { cliPath } from '../../../support/cli.js';
import { scratchFolder, writeFiles } from '../../../support/scratch.js';
import { scriptedLoop } from '../../../support/scripted-loop.js';
import { eventually } from '../../../support/terminal.js';

const STOP = JSON.stringify({ hook_event_name: 'Stop', last_assistant_message: 'Fertig ✓' });
const LETS_GO = { exitCode: 0, stdout: '{}', stderr: '' };
const hook = (input, ...args) => execa(process.execPath, [cliPath, '_hook', ...args], { input, reject: false });
const firstCall = (mailbox) => eventually(() => mailbox.waiting()[0].event && mailbox.waiting()[0]);

describe('the hook', () => {
  test("prints the runner's answer, also one that is its last", async () => {
    const mailbox = openMailbox(scratchFolder());
    const result = hook(STOP, mailbox.folder);
    const call = await firstCall(mailbox);
    expect(call).toMatchObject({ event: 'Stop', message: 'Fertig ✓' });
    const answer = { decision: 'block', reason: 'é'.repeat(300_000) };
    call.answer(answer);
    mailbox.close();
    expect(await result).toMatchObject({ exitCode: 0, stdout: JSON.stringify(answer) });
  });

  test.each([
    ['no input', '', () => [openMailbox(scratchFolder()).folder]],
    ['input that is not JSON', '{"hook', () => [openMailbox(scratchFolder()).folder]],
    ['input that names no event', '[null]', () => [openMailbox(scratchFolder()).folder]],
    ['no folder named', STOP, () => []],
    ['a folder that is gone', STOP, () => [join(scratchFolder(), 'gone')]],
    ['a damaged folder', STOP, () => [scratchFolder({ 'runner.json': '{"pid":' })]],
  ])('lets the agent go with %s', async (_name, input, args) => {
    expect(await hook(input, ...args())).toMatchObject(LETS_GO);
  });

  test('passes on text alone, whatever the fields of its input hold', async () => {
    const names = ['session_id', 'transcript_path', 'agent_id', 'tool_calls', 'last_assistant_message', 'error'];
    const inputs = await fc.sample(fc.record(Object.fromEntries(names.map((name) => [name, fc.jsonValue()]))), {
      seed: 1,
      numRuns: 5,
    });
    for (const input of inputs) {
      const mailbox = openMailbox(scratchFolder());
      const result = hook(`\uFEFF${JSON.stringify({ ...input, hook_event_name: 'Stop' })}\r\n`, mailbox.folder);
      const { sessionId, transcript, toolId, message, error, answer } = await firstCall(mailbox);
      expect([sessionId, transcript, toolId, message, error]).toEqual(Array(5).fill(expect.any(String)));
      answer();
      expect(await result).toMatchObject(LETS_GO);
    }
  });

  test('lets the agent go when the runner dies under it', async () => {
    const runner = execa(process.execPath, ['-e', 'setTimeout(() => {}, 100_000)'], { reject: false });
    const mailbox = openMailbox(scratchFolder());
    writeFiles(mailbox.folder, { 'runner.json': JSON.stringify({ pid: runner.pid }) });
    const result = hook(STOP, mailbox.folder);
    await firstCall(mailbox);
    runner.kill('SIGKILL');
    expect(await result).toMatchObject(LETS_GO);
  });
});

test('a response is paid for once, and never one from before the run', () => {
  const path = join(scratchFolder(), 'conversation.jsonl');
  const write = (id, timestamp = '2030-01-02') => {
    const message = { id, usage: { output_tokens: 5 }, content: [null, 7] };
    appendFileSync(path, `${JSON.stringify({ type: 'assistant', timestamp, message })}\nnot JSON\nnull\n`);
  };
  const transcripts = followTranscripts();
  const paidInNextTurn = () => {
    const ids = new Set();
    transcripts.add(path, Date.parse('2030-01-01'));
    transcripts.read({ response: (id) => ids.add(id) });
    return [...ids];
  };
  expect(paidInNextTurn()).toEqual([]);
  write('resumed', '2029-12-31');
  write('first');
  expect(paidInNextTurn()).toEqual(['first']);
  write('first');
  write('second');
  expect(paidInNextTurn()).toEqual(['second']);
});

test('no record of a transcript crashes its reader, or takes anything off the bill', async () => {
  const any = fc.jsonValue({ maxDepth: 1 });
  const or = (shape) => fc.oneof(any, fc.record(shape), fc.record(shape));
  const type = fc.constantFrom(
    'assistant',
    'user',
    'text',
    'tool_use',
    'tool_result',
    'constructor',
    '__proto__',
    'name',
  );
  const usage = or({ input_tokens: fc.oneof(any, fc.integer()), output_tokens: fc.oneof(any, fc.integer()) });
  const content = fc.oneof(any, fc.array(or({ type, text: any, id: any, name: any, input: any })));
  const records = await fc.sample(or({ type, timestamp: any, message: or({ id: any, usage, content }) }), {
    seed: 1,
    numRuns: 1500,
  });
  const path = join(scratchFolder(), 'conversation.jsonl');
  appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));

  const amounts = [];
  const transcripts = followTranscripts();
  transcripts.add(path);
  const response = (_id, { tokens }) => amounts.push(...Object.values(tokens));
  transcripts.read({ response, said() {}, toolStarted() {}, toolEnded() {} });
  expect(amounts.length).toBeGreaterThan(100);
  expect(amounts.filter((amount = 0) => !(Number.isFinite(amount) && amount >= 0))).toEqual([]);
});

test.each([
  [[], "this loop's maker is a command. Add --agent claude"],
  [['--agent', 'codex'], "this loop's maker is codex"],
  [['--agent', 'claude', '--worktree'], 'Do without the worktree'],
  [['--agent', 'claude'], 'needs a terminal'],
])('--interactive with %j is refused, and no run is recorded', async (flags, message) => {
  const { donewhen } = scriptedLoop({ done: ['false'] });
  const refused = await donewhen('run', 'loop', '--interactive', ...flags);
  expect(refused).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(JSON.parse((await donewhen('history', '--json')).stdout)).toEqual([]);
});
