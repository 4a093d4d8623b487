// The gap between one maker's exit and the next one's start, with an instant check and three files changed a turn.
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { donewhenIn } from '../support/cli.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { generatedRepository, loopFile, median, round } from './measure.js';

const TURNS = 21;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 10_000, 100_000];

const rows = {};
for (const size of sizes) {
  const folder = generatedRepository(size);
  const donewhen = donewhenIn(folder);
  // Git reads every file that is as new as its index, which would flatter the comparison.
  await sleep(1100);
  git(folder, 'status');
  const bash = (script) => spawnSync('bash', ['--norc', '-c', script], { cwd: folder, env: donewhen.env });

  const status = await gaps((stamp) => bash(`for n in {1..${TURNS}}; do ${stamp}; git status >/dev/null; done`));
  const bare = await gaps((stamp) =>
    bash(`for n in {1..${TURNS}}; do bash -c '${stamp}'; bash -c false && break; done`),
  );
  let startMs;
  const gap = await gaps(async (stamp) => {
    const loop = loopFile({ agent: { command: stamp }, done: ['false'], caps: { turns: TURNS, stall: TURNS } });
    const started = Date.now();
    const { events } = await donewhen.json('run', loop);
    startMs = Date.parse(events.find(({ type }) => type === 'turn.started').at) - started;
  });
  const limit = 2.5 * (2 * status + 30);
  rows[`${size} files`] = {
    'bare loop': round(bare),
    'git status': round(status),
    donewhen: round(gap),
    limit: round(limit),
    met: gap <= limit,
    'first start': startMs,
  };
}
console.log('Between two turns, ms (median)');
console.table(rows);

/** Gives `loop` a maker that notes when it starts and ends, and returns the median time from one to the next. */
async function gaps(loop) {
  const notes = scratchFolder();
  const now = `echo $EPOCHREALTIME >> ${notes}/times`;
  await loop(`${now}; for f in 0 1 2; do echo $RANDOM >> src/p0/d$f/f0.js; done; ${now}`);
  const times = readText(notes, 'times').trim().split('\n').map(Number);
  return median(Array.from({ length: TURNS - 1 }, (_, turn) => (times[2 * turn + 2] - times[2 * turn + 1]) * 1000));
}
