// The runner's memory under a flood and over a long run, and how soon after a cancel the last process is gone. Linux.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { donewhenIn } from '../support/cli.js';
import { readText, scratchFolder } from '../support/scratch.js';
import { generatedRepository, loopFile, median, round, written } from './measure.js';

const donewhen = donewhenIn(generatedRepository(100));
const loopWith = (command, more) => loopFile({ agent: { command }, done: ['false'], caps: { turns: 1 }, ...more });
const FLOOD = "yes 'a line of what a maker prints' | head -c 1000000000";

const flood = await memoryOf(loopWith(FLOOD));
const checkFlood = await memoryOf(loopWith('true', { done: [`${FLOOD}; false`] }));
const long = await memoryOf(
  loopWith('echo $RANDOM >> src/p0/d0/f0.js; echo Tried.', { caps: { turns: 500, stall: 500 } }),
);
const quarter = (nth) =>
  round(median(long.slice(Math.floor((long.length * nth) / 4), Math.floor((long.length * (nth + 1)) / 4))));
console.log("The runner's resident memory, MB");
console.table({
  'Peak while a maker prints 1 GB': round(Math.max(...flood)),
  'Peak while a check prints 1 GB': round(Math.max(...checkFlood)),
  'Over 500 turns, by quarter': [0, 1, 2, 3].map(quarter).join(', '),
});

console.log('From `donewhen cancel` to the last process gone, ms (median)');
console.table({
  'A child in its own session': { took: await timeCancel('exec sleep 100'), limit: 1000 },
  'One that ignores TERM': { took: await timeCancel('trap "" TERM; exec sleep 100'), limit: 3000 },
});

async function memoryOf(loop) {
  const run = donewhen('run', loop);
  const samples = [];
  const timer = setInterval(() => {
    const kilobytes = /VmRSS:\s+(\d+)/.exec(statusOf(run.pid))?.[1];
    if (kilobytes) samples.push(kilobytes / 1024);
  }, 10);
  const { exitCode, stderr } = await run;
  clearInterval(timer);
  if (exitCode !== 1 || stderr) throw new Error(`The run exited ${exitCode}: ${stderr}`);
  return samples;
}

async function timeCancel(child) {
  const samples = [];
  for (let sample = 0; sample < 5; sample++) {
    const notes = scratchFolder();
    const run = donewhen('run', loopWith(`setsid bash -c 'echo $$ > ${notes}/pid; ${child}' & wait`));
    await written(join(notes, 'pid'));
    const started = performance.now();
    const cancel = donewhen('cancel');
    while (/State:\s+[^Z\s]/.test(statusOf(readText(notes, 'pid').trim()))) await sleep(2);
    samples.push(performance.now() - started);
    await Promise.all([run, cancel]);
  }
  return round(median(samples));
}

function statusOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return '';
  }
}
