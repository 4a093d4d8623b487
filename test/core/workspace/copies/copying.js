import { onTestFinished } from 'vitest';
import { leaseCopy } from '../../../../src/core/workspace/copies/pool.ts';
import { snapshotsOf } from '../../../support/snapshots.js';

/** A leased copy of `root`. `update(changes)` makes it the root's files with `changes`, which has text or `null` by path. */
export async function copyOf(root, source = undefined) {
  source ??= await snapshotsOf(root);
  const copy = leaseCopy(root);
  onTestFinished(copy.release);
  async function update(changes = {}, options = {}) {
    const files = await source.take();
    const entries = new Map();
    for (const [path, text] of Object.entries(changes))
      entries.set(path, text === null ? null : await source.store(text));
    const tree = await source.overlay(files.tree, entries);
    return { tree, ...(await copy.update({ source, files, tree, signal: new AbortController().signal, ...options })) };
  }
  return { ...copy, source, update };
}
