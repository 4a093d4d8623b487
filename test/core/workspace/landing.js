import { leaseCopy } from '../../../src/core/workspace/copies/pool.ts';
import { land } from '../../../src/core/workspace/landing/land.ts';
import { git, writeFiles } from '../../support/scratch.js';
import { snapshotsOf } from '../../support/snapshots.js';

export const lines = (changed = {}) => Array.from({ length: 9 }, (_, n) => `${changed[n] ?? n}\n`).join('');
export const show = (root, what) => `${git(root, 'show', what)}\n`;
export const subjects = (root, ref = 'HEAD') => git(root, 'log', '--format=%s', ref).split('\n');

/** A run whose maker is the test: each `step(files)` is one turn. */
export async function runIn(root, place, runId = 'run-1') {
  const workTree = place === 'root' ? root : await copyOf(root);
  const snapshots = await snapshotsOf(root, { workTree, runId });
  const from = (await snapshots.take()).tree;
  let to = from;
  return {
    workTree,
    async step(files) {
      writeFiles(workTree, files);
      to = (await snapshots.take()).tree;
    },
    land: (mode, leaveOut = [], more = {}) =>
      land({ mode, root, workTree, runId, branch: 'donewhen/fix', from, to, message: 'The work', leaveOut, ...more }),
  };
}

async function copyOf(root) {
  const source = await snapshotsOf(root, { runId: null });
  const files = await source.take();
  const copy = leaseCopy(root);
  await copy.update({ source, files, tree: files.tree, signal: new AbortController().signal });
  return copy.path;
}
