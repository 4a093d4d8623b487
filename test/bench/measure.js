import { spawnSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, scratchFolder } from '../support/scratch.js';

export function median(samples) {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1];
}

export function round(value) {
  return Number(value.toFixed(value < 20 ? 1 : 0));
}

/** The median time of a program that has to run to its end, whatever its answer. */
export function timeProgram([program, ...args], options, times = 11) {
  const samples = Array.from({ length: times }, () => {
    const started = performance.now();
    const { status, stderr } = spawnSync(program, args, { maxBuffer: Infinity, ...options });
    if (status !== 0 && stderr.length > 0) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
    return performance.now() - started;
  });
  return median(samples);
}

export async function written(file) {
  for (let waited = 0; !statSync(file, { throwIfNoEntry: false })?.size; waited += 10) {
    if (waited > 30_000) throw new Error(`${file} was never written.`);
    await sleep(10);
  }
}

/** A packed repository of 2 KB text files, twenty to a folder and twenty folders to a parent. */
export function generatedRepository(count) {
  const folder = scratchFolder();
  for (let n = 0; n < count; n++) {
    const parent = join(folder, 'src', `p${Math.floor(n / 400)}`, `d${Math.floor(n / 20) % 20}`);
    if (n % 20 === 0) mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `f${n % 20}.js`), `export const value${n} = ${n};\n`.repeat(70));
  }
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, '-c', 'gc.auto=0', 'commit', '-qm', 'Start');
  git(folder, 'repack', '-adq', '--window=0');
  return folder;
}

/** A loop file outside the repository, so that it adds nothing to it. */
export function loopFile(loop) {
  return join(scratchFolder({ 'bench.yaml': JSON.stringify(loop) }), 'bench.yaml');
}
