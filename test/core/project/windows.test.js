import { afterEach, beforeEach, expect, test } from 'vitest';
import { allowedStarts } from '../../../src/core/agents/allow.ts';
import { windowsSandboxFlags } from '../../../src/core/agents/codex/permissions.ts';
import { reachOf } from '../../../src/core/project/commands/reach.ts';
import { scratchFolder } from '../../support/scratch.js';

const { platform } = process;
beforeEach(() => void Object.defineProperty(process, 'platform', { value: 'win32' }));
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

const FILES = {
  'scripts/verify.js': 'x',
  'scripts/verify.py': 'x',
  'scripts/check.ps1': 'node "$PSScriptRoot\\verify.js"',
  'scripts/smoke.cmd': '@echo off\r\n@node "%~dp0verify.js" >nul\r\n',
  'ci.bat': 'call scripts\\smoke.cmd',
};

test.each([
  ['node scripts\\verify.js', ['scripts/verify.js']],
  ['node.exe ".\\Scripts\\Verify.js" 2>nul', ['scripts/verify.js']],
  ['py -3 scripts\\verify.py', ['scripts/verify.py']],
  ['cmd /d /c "cd scripts && node verify.js"', ['scripts/verify.js']],
  [
    'powershell -NoProfile -ExecutionPolicy Bypass -File scripts\\check.ps1',
    ['scripts/check.ps1', 'scripts/verify.js'],
  ],
  ['pwsh -Command "& .\\scripts\\check.ps1"', ['scripts/check.ps1', 'scripts/verify.js']],
  ['scripts\\smoke', ['scripts/smoke.cmd', 'scripts/verify.js']],
  ['ci.bat', ['ci.bat', 'scripts/smoke.cmd', 'scripts/verify.js']],
])('on Windows, %s is followed to its scripts', async (command, scripts) => {
  const reach = await reachOf(
    command,
    '',
    async (path) => FILES[path],
    async () => Object.keys(FILES),
  );
  expect(reach.scripts).toEqual(scripts);
});

test("Gradle's wrapper is also allowed as Git Bash spells it", () => {
  expect(allowedStarts(['.\\gradlew.bat test'])).toEqual([
    '.\\gradlew.bat test',
    './gradlew.bat test',
    './gradlew test',
  ]);
});

test.each([
  ['', true],
  ['sandbox_mode = "workspace-write"\n[windows]\n# sandbox = "elevated"', true],
  ['[windows]\r\nsandbox = "elevated"', false],
  ['windows.sandbox = "elevated"', false],
  ['[features]\nelevated_windows_sandbox = true', false],
])('with the settings %j, Codex is given a sandbox: %s', (config, isGiven) => {
  const flags = windowsSandboxFlags(scratchFolder({ 'config.toml': config }));
  expect(flags).toEqual(isGiven ? ['-c', 'windows.sandbox="unelevated"'] : []);
});
