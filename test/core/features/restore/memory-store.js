import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { trackMtimes } from '../../../../src/core/workspace/mtimes.ts';

/** Snapshots of a folder of plain files, kept in memory. Git's processes are what makes a sequence slow. */
export function memoryStore(root, runId) {
  const objects = new Map();
  const put = (value, bytes) => {
    const id = createHash('sha1').update(bytes).digest('hex');
    objects.set(id, value);
    return id;
  };
  const blob = (bytes) => ({ mode: '100644', id: put(Buffer.from(bytes), bytes) });
  const capture = (path) => (existsSync(join(root, path)) ? blob(readFileSync(join(root, path))) : null);
  const treeOf = (entries) => {
    const files = [...new Map(entries)].filter(([, entry]) => entry).sort(([a], [b]) => (a < b ? -1 : 1));
    return put(new Map(files), `tree ${JSON.stringify(files)}`);
  };
  return {
    root,
    workTree: root,
    runId,
    head: null,
    mtimes: trackMtimes(root),
    take: async () => ({
      tree: treeOf(readdirSync(root).map((path) => [path, capture(path)])),
      ignored: [],
      tooLarge: [],
    }),
    capture: async (path) => capture(path),
    store: async (bytes) => blob(bytes),
    read: async ({ id }) => objects.get(id),
    entries: async (tree, paths) => new Map([...objects.get(tree)].filter(([path]) => paths?.includes(path) ?? true)),
    overlay: async (tree, entries) => treeOf([...objects.get(tree), ...entries]),
    async compare(from, to) {
      const [before, after] = [objects.get(from), objects.get(to)];
      return [...new Set([...before.keys(), ...after.keys()])]
        .map((path) => ({ path, before: before.get(path) ?? null, after: after.get(path) ?? null }))
        .filter((change) => change.before?.id !== change.after?.id);
    },
  };
}
