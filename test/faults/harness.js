import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { BROKEN, SUITE } from '../core/engine/project.js';
import { isPidAlive } from '../support/programs.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { scriptedLoop } from '../support/scripted-loop.js';
import { journalOf, linesOf, runFoldersOf } from './records.js';

const FILES = { 'sum.js': BROKEN, 'sum.test.js': SUITE };
export const TESTS = 'node sum.test.js';

/** Shell that notes its pid and waits at a gate until the test opens it. */
export const gate = (name = 'gate') =>
  `echo $$ >> "$OUT/pids"; : > "$OUT/${name}"; until [ -f "$OUT/${name}.open" ]; do sleep 0.05; done`;

/** A loop of one turn, whose check stops at the gate while the committed test stands in for the maker's. */
export const gatedInSwap = ({ write }) => ({
  done: [`if [ -f begun ] && git diff --quiet sum.test.js; then ${gate()}; fi; ${TESTS}`],
  turns: [{ write: { ...write, begun: '' } }, {}],
  caps: { turns: 1 },
  uncopyable: true,
});

export const until = (holds) => vi.waitUntil(holds, { timeout: 240_000, interval: 20 });

export const inboxRead = (donewhen) =>
  until(() => readdirSync(join(runFoldersOf(donewhen).at(-1), 'inbox')).length === 0);

/** `scriptedLoop` with one failing test by default, and a folder `$OUT` outside the project. */
export function project({ env, files, uncopyable, ...loop } = {}) {
  const out = scratchFolder();
  const defaults = { done: [TESTS], notify: 'cat >> "$OUT/endings"' };
  const made = scriptedLoop({ ...defaults, ...loop, files: { ...FILES, ...files }, env: { OUT: out, ...env } });
  const { donewhen, folder } = made;
  // Only a project that cannot be copied has its files swapped, and a configured CMake build makes it one.
  const build = {
    '.git/info/exclude': 'build/\n',
    'build/CMakeCache.txt': `CMAKE_HOME_DIRECTORY:INTERNAL=${folder}\n`,
  };
  if (uncopyable) writeFiles(folder, build);
  const endings = () => linesOf(out, 'endings').map((line) => JSON.parse(line));
  return {
    ...made,
    out,
    endings,
    start: (...args) => start(donewhen, ...(args.length > 0 ? args : ['run', 'loop'])),
    reaches: (name = 'gate') => until(() => existsSync(join(out, name))),
    open: (name = 'gate') => writeFiles(out, { [`${name}.open`]: '' }),
    waits: (why) => until(() => journalOf(donewhen).at(-1)?.why === why),
    async pauseAfterGate() {
      await this.reaches();
      await donewhen('pause');
      await inboxRead(donewhen);
      this.open();
      await this.waits('pause');
    },
    /** Kills a runner, and gives the ending that `notify` then gets. */
    async kill(runner) {
      const told = endings().length;
      runner.process.kill('SIGKILL');
      return until(() => endings()[told]);
    },
    expectNoSurvivor() {
      expect(linesOf(out, 'pids')).not.toEqual([]);
      expect(linesOf(out, 'pids').filter(isPidAlive)).toEqual([]);
    },
  };
}

/** A verb left running, which is ended with the test. `ended` is its last event. */
function start(donewhen, ...args) {
  const child = donewhen(...args, '--json');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await child;
  });
  return { process: child, ended: child.then(({ stdout }) => JSON.parse(stdout.split('\n').at(-1) || 'null')) };
}
