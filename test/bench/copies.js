// How long a copy takes: the first, a warm one, and the first snapshot in it. The packages are this project's own.
import { constants, cpSync, lstatSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { leaseCopy } from '../../src/core/workspace/copies/pool.ts';
import { openSnapshots } from '../../src/core/workspace/snapshots.ts';
import { scratchFolder } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';
import { generatedRepository, median } from './measure.js';

process.env.DONEWHEN_HOME = scratchFolder();

function addPackages(root, count) {
  let files = 0;
  const filter = (path) => files < count && (lstatSync(path).isDirectory() || ++files > 0);
  for (let n = 0; files < count; n++)
    cpSync(join(projectRoot, 'node_modules'), join(root, `node_modules/set-${n}/node_modules`), {
      recursive: true,
      verbatimSymlinks: true,
      filter,
      mode: constants.COPYFILE_EXCL,
    });
  return files;
}

async function timed(work) {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  return { wall: performance.now() - started, cpu: (user + system) / 1000 };
}

async function measure(root, packages) {
  const source = await openSnapshots({ root, runId: null });
  const files = await source.take();
  const copy = leaseCopy(root);
  const update = (tree) => timed(() => copy.update({ source, files, tree, signal: new AbortController().signal }));
  const first = await update(files.tree);
  const inCopy = await openSnapshots({ root, workTree: copy.path, runId: null });
  const snapshot = await timed(inCopy.take);
  const warm = [];
  for (let n = 0; n < 5; n++) {
    const edits = new Map([[`src/p0/d0/f${n}.js`, await source.store(`edit ${n}`)]]);
    warm.push(await update(await source.overlay(files.tree, edits)));
  }
  await Promise.all([source.close(), inCopy.close()]);
  const seconds = (samples, clock) => (median(samples.map((sample) => sample[clock])) / 1000).toFixed(2);
  const shown = (...samples) => `${seconds(samples, 'wall')} s (${seconds(samples, 'cpu')} s)`;
  return { packages, first: shown(first), warm: shown(...warm), 'first snapshot': `${seconds([snapshot], 'wall')} s` };
}

const root = generatedRepository(10_000);
const rows = [await measure(root, 0)];
rows.push(await measure(root, addPackages(root, 50_000)));
console.log(`Copies of 10,000 files, with Node's own processor time in brackets. Load: ${loadavg()[0].toFixed(1)}`);
console.table(rows);
