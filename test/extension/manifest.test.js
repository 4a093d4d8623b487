import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/tools.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const { contributes, capabilities } = JSON.parse(read('package.json'));

test('menus, welcome content and the walkthrough name only declared commands', () => {
  const declared = contributes.commands.map(({ command }) => command);
  const named = [...JSON.stringify(contributes).matchAll(/command(?:":"|:)(donewhen\.\w+)/g)].map(([, name]) => name);
  expect(named.length).toBeGreaterThan(declared.length);
  expect(named.filter((name) => !declared.includes(name))).toEqual([]);
});

test.each([
  ['/project/.donewhen/fix.yaml', true],
  ['C:\\project\\.donewhen\\Fix.YML', true],
  ['/project/.donewhen/notes.md', false],
  ['/project/ci.yaml', false],
])('whether %s has the run buttons: %s', (path, expected) => {
  for (const { when } of contributes.menus['editor/title/run']) {
    const [, source, flags] = /^resourcePath =~ \/(.*)\/(\w*)$/.exec(when);
    expect(new RegExp(source, flags).test(path)).toBe(expected);
  }
});

test('a workspace that is not trusted cannot set the agent path', () => {
  expect(capabilities.untrustedWorkspaces.restrictedConfigurations).toContain('donewhen.agentPath');
});

test('the manual lists every command and setting', () => {
  const titles = contributes.commands.map(({ title }) => `**${title}**`);
  const settings = Object.keys(contributes.configuration.properties).map((name) => `\`${name}\``);
  const manual = read('docs/editor.md');
  expect([...titles, ...settings].filter((entry) => !manual.includes(entry))).toEqual([]);
});
