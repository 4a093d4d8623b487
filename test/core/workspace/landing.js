import { cpSync } from 'node:fs';
import { land } from '../../../src/core/workspace/landing/land.ts';
import { createWorktree } from '../../../src/core/workspace/worktree.ts';
import { git, scratchFolder, writeFiles } from '../../support/scratch.js';
import { snapshotsOf } from '../../support/snapshots.js';

export const lines = (changed = {}) => Array.from({ length: 9 }, (_, n) => `${changed[n] ?? n}\n`).join('');
export const show = (root, what) => `${git(root, 'show', what)}\n`;
export const subjects = (root, ref = 'HEAD') => git(root, 'log', '--format=%s', ref).split('\n');

/** A run whose maker is the test: each `step(files)` is one turn. A `copy` has a repository of its own. */
export async function runIn(root, place, runId = 'run-1') {
  const workTree = await {
    root: () => root,
    copy: () => copyOf(root),
    worktree: () => createWorktree({ root, runId }),
  }[place]();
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

function copyOf(root) {
  const copy = scratchFolder();
  cpSync(root, copy, { recursive: true });
  return copy;
}
