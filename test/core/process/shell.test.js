import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../../../src/core/process/command.ts';
import { cleanEnv, variableName } from '../../../src/core/process/environment.ts';
import { stateHome } from '../../../src/core/process/home.ts';
import { commandEnv, findProgram, quoteArgument, shellInvocation } from '../../../src/core/process/shell.ts';
import { localSupervisor } from '../../../src/core/process/supervisor.ts';
import { scratchFolder } from '../../support/scratch.js';

test("the editor's and the test runner's variables are dropped, but for those that git's password prompt needs", () => {
  const env = {
    ELECTRON_RUN_AS_NODE: '1',
    VSCODE_PID: '2',
    VSCODE_GIT_ASKPASS_NODE: 'code',
    NODE_TEST_CONTEXT: 'child',
    NODE_ENV: 'test',
    U: undefined,
  };
  expect(cleanEnv(env)).toStrictEqual({ NODE_ENV: 'test', VSCODE_GIT_ASKPASS_NODE: 'code' });
});

test('.NET is asked for English, which is what its reader knows', () => {
  expect(commandEnv('.', '.').DOTNET_CLI_UI_LANGUAGE).toBe('en');
});

test("the project's tools come first, the nearest before the root's", async () => {
  const script = '#!/bin/sh\n';
  const root = scratchFolder({
    'node_modules/.bin/both': script,
    '.venv/bin/pytest': script,
    'packages/a/node_modules/.bin/both': script,
    'packages/a/run.sh': script,
    'packages/a/notes.txt': '',
  });
  const cwd = join(root, 'packages/a');
  const env = commandEnv(cwd, root, { PATH: '/given', CI: '1' });
  expect([env.CI, env.PATH.split(delimiter).at(-1)]).toEqual(['1', '/given']);
  expect(findProgram('both', env)).toBe(join(cwd, 'node_modules/.bin/both'));
  expect(findProgram('pytest', env)).toBe(join(root, '.venv/bin/pytest'));
  expect(findProgram('./run.sh', env, cwd)).toBe(join(cwd, 'run.sh'));
  expect(findProgram('./notes.txt', env, cwd)).toBeNull();
  expect(findProgram('sh', env)).toBeNull();
});

test.each([
  [undefined, 'linux', ['/bin/sh', '-c', 'x']],
  ['zsh', 'darwin', ['zsh', '-o', 'pipefail', '-c', 'x']],
  ['/opt/my shells/fish -c', 'darwin', ['/opt/my shells/fish', '-c', 'x']],
  ['sh -eu {0}', 'linux', ['sh', '-eu', '-c', 'x']],
  ['pwsh', 'linux', ['pwsh', '-NoProfile', '-NonInteractive', '-Command', 'x']],
  [
    'C:\\Program Files\\Git\\Bash.EXE',
    'win32',
    ['C:\\Program Files\\Git\\Bash.EXE', '--norc', '-o', 'pipefail', '-c', 'x'],
  ],
  [undefined, 'win32', ['C:\\Windows\\cmd.exe', '/d', '/s', '/c', '"x"']],
])('the shell %s on %s', (shell, platform, argv) => {
  const env = { PATH: '/no/bash/here', COMSPEC: 'C:\\Windows\\cmd.exe' };
  expect(shellInvocation({ command: 'x', shell }, env, platform).argv).toEqual(argv);
});

test('Windows has its own letter case and quoting', () => {
  expect([variableName({ Path: '' }, 'PATH', 'win32'), variableName({ Path: '' }, 'PATH', 'linux')]).toEqual([
    'Path',
    'PATH',
  ]);
  const quoted = ['a & b', 'say "hi"', 'C:\\a b\\', '%HOME%', ''].map((text) => quoteArgument(text, 'win32'));
  expect(quoted).toEqual(['"a & b"', '"say ""hi"""', '"C:\\a b\\\\"', '""^%"HOME"^%""', '""']);
});

test('a variable can add to itself, and no other name is expanded', () => {
  const env = commandEnv('/a', '/a', { PATH: `bin${delimiter}$PATH`, PASSWORD: '$PATH%HOME%', NEW: 'a:%NEW%' });
  expect(env.PATH.endsWith(`bin${delimiter}${process.env.PATH}`)).toBe(true);
  expect(env).toMatchObject({ PASSWORD: '$PATH%HOME%', NEW: 'a:' });
});

test('cmd.exe is never given lines that it would drop', () => {
  const invoke = (command) => shellInvocation({ command }, {}, 'win32').argv.at(-1);
  expect(invoke('npm test\n')).toBe('"npm test"');
  expect(() => invoke('cd app\nnpm test\n')).toThrow('cmd cannot stop at a line that fails');
  expect(() => invoke('cd app\\\nnpm test\n')).toThrow('cmd cannot stop at a line that fails');
});

test.each(['powershell', 'fish'])('%s is given no block, whose failures it would pass over', (shell) => {
  expect(() => shellInvocation({ command: 'a\nb', shell }, {})).toThrow(`${shell} cannot stop`);
});

test('pwsh is told to stop a block at a program that fails', () => {
  const script = shellInvocation({ command: 'a\nb', shell: 'pwsh' }, {}).argv.at(-1);
  expect(script).toMatch(/'Stop'; \$PSNativeCommandUseErrorActionPreference = \$true\na\nb$/);
});

test.each([
  ['false\ntrue\n', 1],
  ['cd no-such-folder || exit 4\ntrue', 4],
  ['cd /\ntest "$PWD" = /', 0],
  ['if false; then\n  exit 3\nfi\ntrue', 0],
  ['if true; then\n  false\nfi\ntrue', 1],
  ['grep -q false <<END\nfalse\nEND\ntrue', 0],
  ['false || true\ntrue', 0],
  ['set +e\nfalse\ntrue', 0],
  ['false; true\n', 0],
  ['false; \\\n  true', 0],
])('%j exits %i in the default shell and in a named one', async (command, exitCode) => {
  for (const shell of [undefined, 'sh', 'bash -u']) {
    const result = await runCommand({ command, shell, cwd: '.', env: process.env, supervisor: localSupervisor() });
    expect(result.exitCode, shell).toBe(exitCode);
  }
});

test('a state folder may start with ~, which no shell expands in a settings file', () => {
  expect(stateHome({ DONEWHEN_HOME: '~/state' })).toBe(join(homedir(), 'state'));
  expect(stateHome({ DONEWHEN_HOME: '~state' })).toBe(join(process.cwd(), '~state'));
});
