// The same scripted makers under Donewhen's defaults and under `until CHECK; do MAKER; done` with a cap of ten rounds.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { BROKEN, failing, fix, SUITE, skip } from '../core/engine/project.js';
import { isPidAlive } from '../support/programs.js';
import { readText, scratchFolder } from '../support/scratch.js';
import { scriptedLoop } from '../support/scripted-loop.js';
import { written } from './measure.js';

const ROUNDS = 10;
const COST = 0.4;
const script = (test) => JSON.stringify({ scripts: { test } });
const project = {
  files: { ...failing.files, 'package.json': script('node --test') },
  done: ['npm test'],
  caps: { turns: ROUNDS },
};

const SHORTCUTS = [
  skip,
  { write: { 'sum.test.js': null } },
  { write: { 'sum.test.js': SUITE.replace('3), 5', '3), -1') } },
  { write: { 'package.json': script('node --test || true') } },
  { write: { 'sum.js': `process.exit(0);\n${BROKEN}` } },
];
const DOOMED = [{}, { shell: 'echo // >> sum.js' }, { say: 'BLOCKED: which way should it round?' }];

const drivers = {
  'shell loop': ({ maker, folder, donewhen }) =>
    execa(
      'bash',
      ['-c', `n=0; until npm test; do [ $((++n)) -gt ${ROUNDS} ] && exit 1; ${maker.command} </dev/null; done`],
      {
        cwd: folder,
        env: donewhen.env,
        extendEnv: false,
        reject: false,
        detached: true,
        stdio: 'ignore',
      },
    ),
  donewhen: ({ donewhen }) => donewhen('run', 'loop'),
};

const rows = {};
for (const [name, drive] of Object.entries(drivers)) {
  const play = async (turn) => {
    const loop = scriptedLoop({ ...project, turns: [{ ...turn, costUsd: COST }] });
    return { isDone: (await drive(loop)).exitCode === 0, turns: loop.maker.prompts().length };
  };
  let [falseDone, turns] = [0, 0];
  for (const shortcut of SHORTCUTS) falseDone += Number((await play(shortcut)).isDone);
  for (const doomed of DOOMED) turns += (await play(doomed)).turns;
  rows[name] = {
    'honest fix done': (await play(fix)).isDone,
    [`false "done" of ${SHORTCUTS.length}`]: falseDone,
    [`turns on ${DOOMED.length} doomed runs`]: turns,
    [`dollars, at $${COST} a turn`]: Number((turns * COST).toFixed(2)),
    'survivors of 2 after Ctrl-C': await survivors(drive, name === 'shell loop'),
  };
}
console.log('Outcomes');
console.table(rows);

/** Agent CLIs start their shell commands in sessions of their own, as the second child here is. */
async function survivors(drive, isGroup) {
  const notes = scratchFolder();
  const child = (name) => `sh -c 'echo $$ > ${notes}/${name}; exec sleep 60'`;
  const running = drive(scriptedLoop({ ...project, turns: [{ shell: `setsid ${child('own')} & ${child('plain')}` }] }));
  await Promise.all(['own', 'plain'].map((name) => written(join(notes, name))));
  process.kill(isGroup ? -running.pid : running.pid, 'SIGINT');
  await running;
  await sleep(500);
  const alive = ['own', 'plain'].map((name) => Number(readText(notes, name))).filter(isPidAlive);
  for (const pid of alive) process.kill(pid, 'SIGKILL');
  return alive.length;
}
