import { join } from 'node:path';
import { scratchFolder, writeFiles } from '../../support/scratch.js';

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sum } from './sum.js';

test('adds two numbers', () => assert.equal(sum(2, 3), 5));
`;

/** A project with one failing test. */
export const PROJECT = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'sum.js': 'export function sum(a, b) {\n  return a - b;\n}\n',
  'sum.test.js': TEST,
};

/** The shell command with which a maker fixes it. */
export const FIX = `echo 'export const sum = (a, b) => a + b;' > sum.js`;

/** A loop file on that test, whose maker is a shell script. JSON is YAML too. */
export function loopFile(name, maker, more = {}) {
  const loop = { agent: { command: maker }, done: [{ run: 'node --test' }], ...more };
  return { [`.donewhen/${name}.yaml`]: JSON.stringify(loop, null, 2) };
}

export const spends = (costUsd) => `echo '{"costUsd": ${costUsd}}'`;

/** Holds a maker in each turn, or at a name, until the test lets it go, so that nothing depends on timing. */
export function turnGate() {
  const folder = scratchFolder();
  // It gives up by itself should the test fail first.
  const waitFor = (name) => `for i in $(seq 3000); do [ -e ${join(folder, name)} ] && break; sleep 0.1; done`;
  return { waitFor, wait: waitFor('$DONEWHEN_TURN'), release: (name) => writeFiles(folder, { [name]: '' }) };
}

/** `outcome: reason` of each run in the window's folder, newest first. */
export async function endings(editor) {
  const { stdout } = await editor.donewhen('history', '--json');
  return JSON.parse(stdout).map(({ outcome, reason }) => (outcome ? `${outcome}: ${reason}` : 'live'));
}
