import type { Stats } from 'node:fs';
import { examine, record } from '../disk.ts';
import type { Mtimes } from '../mtimes.ts';
import type { Database } from '../objects/database.ts';
import { type Entries, sameEntry, type Trees } from '../objects/trees.ts';
import { type Scope, type Survey, surveyWorkTree } from './survey.ts';
import type { View } from './view.ts';

export interface Snapshot {
  tree: string;
  /** Not recorded, because they are ignored or unreadable. Folders end in a slash. */
  ignored: string[];
  tooLarge: string[];
}

interface Parts {
  view: View;
  database: Database;
  trees: Trees;
  mtimes: Mtimes;
}

/** Up to here, reading the changed files again for each snapshot is cheaper than the two processes of a fold. */
const MOST_FILES = 48;
const MOST_BYTES = 1024 * 1024;

/**
 * Gives the function that takes a snapshot. `git status` names the paths that differ from the base; they are read in
 * this process and laid over the base's tree. Only when they grow many does git fold them into a new base.
 */
export async function startScanner({ view, database, trees, mtimes }: Parts, scope: Scope) {
  const { workTree } = scope;
  view.setExcludes(scope.rules);
  let [base, ignored] = await Promise.all([view.readBase(), view.followedThoughIgnored()]);
  let last: { entries: Entries; tree: string } | undefined;
  let backdated = new Map<string, Stats>();
  // An earlier run's index may still follow what the person has ignored since.
  await view.remove(ignored.filter((path) => !scope.followed.has(path)));

  async function fold({ present, absent }: Survey): Promise<string> {
    base = await view.fold([...present.keys()], absent);
    last = undefined;
    backdated = new Map([...backdated, ...[...present].filter(([, stats]) => isBackdated(stats))]);
    return base;
  }

  async function overlay(tree: string, { present, absent }: Survey): Promise<string> {
    const entries: Entries = new Map(absent.map((path) => [path, null]));
    for (const [path, stats] of present) entries.set(path, record(database, workTree, path, stats));
    if (!last || !sameEntries(last.entries, entries)) last = { entries, tree: await trees.overlay(tree, entries) };
    return last.tree;
  }

  async function recheckBackdated(): Promise<void> {
    const stillRecent = [...backdated].filter(([, stats]) => isBackdated(stats));
    const edited = [...backdated].filter(([path, { ctimeMs }]) => {
      const found = examine(workTree, path);
      return found.kind === 'file' && found.stats.ctimeMs !== ctimeMs;
    });
    await view.mark(edited.map(([path]) => path));
    backdated = new Map(stillRecent);
  }

  return async function scan(): Promise<Snapshot> {
    await recheckBackdated();
    const survey = await surveyWorkTree(view, scope);
    // A file that is back at its base's content has changed too, though git no longer lists it.
    mtimes.separate([...survey.present.keys(), ...(last?.entries.keys() ?? [])]);
    const tree = base && isSmall(survey) ? await overlay(base, survey) : await fold(survey);
    // The index follows what has been folded into it. The rest needs naming, in case the maker goes on to ignore it.
    scope.followed = new Set(last ? survey.present.keys() : []);
    return { tree, ignored: survey.ignored, tooLarge: survey.tooLarge };
  };
}

function isSmall({ present, absent, staged }: Survey): boolean {
  if (staged || present.size + absent.length > MOST_FILES) return false;
  return [...present.values()].reduce((bytes, { size }) => bytes + size, 0) <= MOST_BYTES;
}

/**
 * Git compares times in whole seconds, and reads a file again only if its mtime is as new as the index. So it would miss
 * a same-size edit of a file that was given an old mtime just now (`cp -p`, `tar`), if the edit keeps that mtime.
 */
function isBackdated({ ctimeMs, mtimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < 2000 && Math.floor(mtimeMs / 1000) < Math.floor(ctimeMs / 1000);
}

function sameEntries(a: Entries, b: Entries): boolean {
  return a.size === b.size && [...a].every(([path, entry]) => b.has(path) && sameEntry(entry, b.get(path)));
}
