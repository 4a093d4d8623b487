import { land } from '../../../src/core/workspace/landing/land.ts';
import { createWorktree } from '../../../src/core/workspace/worktree.ts';
import { git, writeFiles } from '../../support/scratch.js';
import { snapshotsOf } from '../../support/snapshots.js';

export const lines = (changed = {}) => Array.from({ length: 9 }, (_, n) => `${changed[n] ?? n}\n`).join('');
export const show = (root, what) => `${git(root, 'show', what)}\n`;
export const subjects = (root, ref = 'HEAD') => git(root, 'log', '--format=%s', ref).split('\n');

/** A run whose maker is the test: each `step(files)` is one piece of its work. */
export async function runIn(root, place, runId = 'run-1') {
  const workTree = place === 'worktree' ? await createWorktree({ root, runId }) : root;
  const snapshots = await snapshotsOf(root, { workTree, runId });
  const steps = [];
  let from = (await snapshots.take()).tree;
  return {
    workTree,
    async step(files) {
      writeFiles(workTree, files);
      const { tree } = await snapshots.take();
      steps.push({ from, to: tree, message: `Step ${steps.length + 1}` });
      from = tree;
    },
    land: (mode, leaveOut = []) => land({ mode, root, workTree, runId, branch: 'donewhen/fix', steps, leaveOut }),
  };
}
