import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCommand } from '../../../src/core/process/command.ts';
import { quoteArgument } from '../../../src/core/process/shell.ts';
import { localSupervisor } from '../../../src/core/process/supervisor.ts';
import { readText, scratchFolder } from '../../support/scratch.js';

const env = { PATH: process.env.PATH };
const run = (command, more) =>
  runCommand({ command, cwd: scratchFolder(), env, supervisor: localSupervisor(), ...more });

test('it gives the exit code, both streams together and stdout alone, without escapes', async () => {
  const result = await run("printf '\\033[31mred\\033[0m\\n'; echo oops >&2; exit 3");
  expect(result).toMatchObject({ exitCode: 3, stdout: 'red\n', timedOut: false, aborted: false, truncated: false });
  expect(result.output.split('\n').sort()).toEqual(['', 'oops', 'red']);
  expect(result.notStarted).toBeUndefined();
});

test('a failure early in a pipeline fails it', async () => {
  expect((await run('false | cat')).exitCode).toBe(1);
  expect((await run('false | cat', { shell: 'bash' })).exitCode).toBe(1);
});

test('a named shell is used, with its flags', async () => {
  expect((await run('echo $0', { shell: 'sh' })).stdout).toBe('sh\n');
  expect(await run('false; echo reached', { shell: 'sh -e' })).toMatchObject({ exitCode: 1, output: '' });
});

test('no profile is read, and nothing of our environment is passed on unasked', async () => {
  const HOME = scratchFolder({ '.bashrc': 'echo rc', '.bash_profile': 'echo profile', '.profile': 'echo profile' });
  expect((await run('echo "[$VITEST]"', { env: { ...env, HOME }, input: '' })).output).toBe('[]\n');
});

test('stdin is empty unless given, and need not be read', async () => {
  expect(await run('cat')).toMatchObject({ exitCode: 0, output: '' });
  expect((await run('wc -c', { input: 'é'.repeat(1_000_000) })).stdout.trim()).toBe('2000000');
  expect((await run('true', { input: 'x'.repeat(2_000_000) })).exitCode).toBe(0);
});

test('the standard streams can be opened by name, as in a terminal', async () => {
  const result = await run('cat /dev/stdin > /dev/stdout; echo two | tee /dev/stderr > /dev/null', { input: 'one\n' });
  expect(result).toMatchObject({ exitCode: 0, stdout: 'one\n', output: expect.stringContaining('two\n') });
});

test('commands side by side keep their output apart', async () => {
  const numbers = Array.from({ length: 20 }, (_, number) => `${number}\n`);
  const results = await Promise.all(numbers.map((number) => run(`echo ${number}`)));
  expect(results.map(({ output }) => output)).toEqual(numbers);
});

test('the two streams never mix inside a line', async () => {
  const { output } = await run("printf '1 pas'; sleep 0.05; echo warning >&2; sleep 0.05; echo sed");
  expect(output.split('\n')).toContain('1 passed');
});

test('a command that is cut short has no exit code, even if it answers TERM with 0', async () => {
  const command = "trap 'exit 0' TERM; sleep 600 & wait";
  expect(await run(command, { timeoutMs: 200 })).toMatchObject({ exitCode: null, timedOut: true, aborted: false });
  const signal = AbortSignal.timeout(200);
  expect(await run(command, { signal })).toMatchObject({ exitCode: null, timedOut: false, aborted: true });
  expect(await run('echo ran', { signal })).toMatchObject({ aborted: true, output: '' });
});

test('a timeout of months is not taken for none', async () => {
  expect(await run('sleep 0.1', { timeoutMs: 2 ** 40 })).toMatchObject({ exitCode: 0, timedOut: false });
});

test('it says why a command could not be run', async () => {
  const ofCmd = "'jest' is not recognized as an internal or external command";
  expect((await run(`echo "${ofCmd},"; exit 1`)).notStarted).toBe(ofCmd);
  expect((await run('no-such-tool')).notStarted).toMatch(/no-such-tool.*not found/);
  expect((await run('./plain', { cwd: scratchFolder({ plain: '' }) })).notStarted).toMatch(/denied/);
  expect((await run('true', { shell: 'no-such-shell' })).notStarted).toBe('no-such-shell was not found');
});

test('a flood keeps its head and tail, in the result and in the log', async () => {
  const logFile = join(scratchFolder(), 'turn-1/check.log');
  const { output, truncated } = await run('echo first; yes 0123456789 | head -c 44000000; echo last', { logFile });
  expect(truncated).toBe(true);
  expect([output.slice(0, 6), output.slice(-5)]).toEqual(['first\n', 'last\n']);
  expect(statSync(logFile).size).toBeLessThan(2 * 1024 * 1024 + 100);
});

test('the log is private and has no secrets', async () => {
  const folder = scratchFolder();
  const logFile = join(folder, 'check.log');
  await run('echo "key: $API_KEY"', { env: { ...env, API_KEY: 'made-up-value' }, logFile });
  expect(readText(folder, 'check.log')).toBe('key: [masked API_KEY]\n');
  expect(statSync(logFile).mode & 0o077).toBe(0);
});

test('any quoted text reaches the program as it is', async () => {
  const unit = fc.constantFrom(...'a \'"\\$`!*?~#;&|<>(){}[]=%\n\té');
  const words = await fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
  const { stdout } = await run(`printf '%s,' ${words.map((word) => quoteArgument(word)).join(' ')}`);
  expect(stdout.split(',').slice(0, -1)).toEqual(words);
});
