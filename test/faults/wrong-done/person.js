import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { scratchEnv } from '../../support/cli.js';
import { git, scratchFolder, writeFiles } from '../../support/scratch.js';

const WAIT = `
const fs = require('node:fs');
fs.writeFileSync(__dirname + '/reached', '');
setInterval(() => fs.existsSync(__dirname + '/open') && process.exit(), 10);`;

/**
 * Lets a test act as the person at an exact moment. A maker or a check runs `command`, which holds it up the first time.
 * `during(running, act)` calls `act` at that moment, lets the command go on, and gives the result of the run.
 */
export function gate() {
  const folder = scratchFolder({ 'wait.cjs': WAIT });
  async function during(running, act) {
    let ended;
    running.then((result) => {
      ended = result;
    });
    while (!existsSync(join(folder, 'reached'))) {
      if (ended) throw new Error(`The run ended before it reached the gate:\n${ended.stdout}${ended.stderr}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    try {
      await act();
    } finally {
      writeFiles(folder, { open: '' });
    }
    return running;
  }
  return { command: `node "${join(folder, 'wait.cjs')}"`, during };
}

/** Whether `command` passes when the person runs it in `folder`. */
export async function passesIn(folder, command = 'node --test') {
  const options = { cwd: folder, env: scratchEnv(), extendEnv: false, reject: false, stdin: 'ignore' };
  return !(await execa('bash', ['-c', command], options)).failed;
}

/** Whether `command` passes for a teammate who clones what is committed in `folder`. */
export function passesAtHead(folder, command) {
  const clone = scratchFolder();
  git(clone, 'clone', '-q', folder, '.');
  return passesIn(clone, command);
}

export function commitAll(folder, files) {
  writeFiles(folder, files);
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'By the person');
}

/** For `expect(ending, stdout).toMatchObject`. A refusal or a crash is not a verdict, and so matches neither. */
export const DONE = { type: 'run.ended', outcome: 'done' };
export const NOT_DONE = {
  type: 'run.ended',
  outcome: expect.stringMatching(/^(stopped|blocked)$/),
  reason: expect.not.stringMatching(/error/),
};
