import type { Stats } from 'node:fs';
import { examine } from '../disk.ts';
import type { Mtimes } from '../mtimes.ts';
import { findChangedPaths, type ScanRules } from './changed-paths.ts';
import type { View } from './view.ts';

export interface Snapshot {
  tree: string;
  /** Not recorded, because they are ignored or unreadable. Folders end in a slash. */
  ignored: string[];
  tooLarge: string[];
}

/** Gives the function that takes a snapshot: `git status` names the paths that changed, and git records them. */
export async function startScanner(view: View, scope: ScanRules, mtimes: Mtimes): Promise<() => Promise<Snapshot>> {
  const { workTree } = scope;
  let backdated = new Map<string, Stats>();
  view.setExcludes(scope.rules);
  // An earlier run's index may still list what the person has ignored since.
  await view.remove((await view.indexedThoughIgnored()).filter((path) => !scope.alwaysRecorded.has(path)));

  async function recheckBackdated(): Promise<void> {
    const stillRecent = [...backdated].filter(([, stats]) => isBackdated(stats));
    const edited = [...backdated].filter(([path, { ctimeMs }]) => {
      const found = examine(workTree, path);
      return found.kind === 'file' && found.stats.ctimeMs !== ctimeMs;
    });
    await view.forceReread(edited.map(([path]) => path));
    backdated = new Map(stillRecent);
  }

  return async function scan(): Promise<Snapshot> {
    await recheckBackdated();
    const { present, absent, staged, ignored, tooLarge } = await findChangedPaths(view, scope);
    mtimes.advancePythonFiles([...present.keys()]);
    const isUnchanged = !staged && present.size + absent.length === 0;
    const tree = (isUnchanged && (await view.baseTree())) || (await view.record([...present.keys()], absent));
    for (const [path, stats] of present) if (isBackdated(stats)) backdated.set(path, stats);
    // From here on the index lists these files, so git reports them even if the maker goes on to ignore them.
    scope.alwaysRecorded.clear();
    return { tree, ignored, tooLarge };
  };
}

/**
 * Git compares times in whole seconds, and reads a file again only if its mtime is as new as the index. So it would miss
 * a same-size edit of a file that was given an old mtime just now (`cp -p`, `tar`), if the edit keeps that mtime.
 */
function isBackdated({ ctimeMs, mtimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < 2000 && Math.floor(mtimeMs / 1000) < Math.floor(ctimeMs / 1000);
}
