import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { errorCode, makeFolder, renameOver } from '../../store/files.ts';
import { unsavedPaths } from '../../store/unsaved.ts';
import { blockedAbove, onDisk } from '../disk.ts';
import { coverOf } from '../names.ts';
import { rescueFolder } from '../objects/layout.ts';
import { DRAFT_NAME } from '../scan/excludes.ts';
import type { Snapshot } from '../snapshots.ts';
import { namesIn, pacer, walk } from './folders.ts';
import { makeLink, mirroredTarget } from './links.ts';
import { mayHoldPaths, relocation } from './relocate.ts';

/** Installed packages and tools' caches, which only their own tools may write. */
const NOT_AN_OUTPUT =
  /(^|\/)(node_modules|bower_components|vendor|site-packages|__pycache__|maven-status|[^/]+\.(egg-info|tsbuildinfo)|\.(git|venv|tox|nox|yarn|pnpm-store|pnp\.[^/]+|gradle|turbo|nyc_output|hypothesis|terraform|dart_tool|DS_Store|donewhen-draft|[\w-]*cache|next\/cache))$/;
/** A folder that holds one of these is a cache, such as cargo's `target`, or an environment, whatever its name. */
const MARKS = new Set(['CACHEDIR.TAG', '.rustc_info.json', 'pyvenv.cfg', 'conda-meta', 'CMakeCache.txt']);
const BUILD_OUTPUT =
  /(^|\/)(dist|build|out|target|obj|coverage|htmlcov|test-results|\.(next|nuxt|output|svelte-kit))\/|(\.(o|obj|a|so|dylib|dll|exe|class|d|map)|(^|\/)\.coverage)$/;
const DATA = /(^|\/)\.env[^/]*$|\.(db|sqlite3?)$/;

/**
 * Brings to `root` the ignored files that were made or changed in the copy after `since`, a time in milliseconds. `files`
 * is the copy's latest snapshot. What is `left` stays in the copy alone, because the person has changed it too, or
 * because it cannot be written. Nothing is deleted, and a replaced file that no build makes is first rescued.
 */
export async function returnOutputs(
  copy: string,
  root: string,
  files: Snapshot,
  since: number,
): Promise<{ returned: string[]; left: string[] }> {
  const result = { returned: [] as string[], left: [] as string[] };
  const relocate = relocation([copy], root);
  const rescued = rescueFolder(root, `outputs-${Math.round(since)}`);
  const unsaved = unsavedPaths();
  const pause = pacer();

  function writeDraft(path: string, stats: Stats, draft: Buffer): void {
    const from = onDisk(copy, path);
    if (stats.isSymbolicLink()) makeLink(mirroredTarget(copy, path, relocate), draft, from);
    else if (mayHoldPaths(path, stats.size))
      writeFileSync(draft, relocate.bytes(readFileSync(from)), { mode: stats.mode });
    else copyFileSync(from, draft, constants.COPYFILE_FICLONE);
  }

  function giveBack(path: string, stats: Stats): boolean {
    const [file, draft] = [onDisk(root, path), onDisk(root, posix.join(posix.dirname(path), DRAFT_NAME))];
    const look = () => lstatSync(file, { throwIfNoEntry: false });
    const isTheirs = (found?: Stats) => found && (found.isDirectory() || found.ctimeMs > since);
    if (blockedAbove(root, path) || unsaved.has(join(root, path)) || isTheirs(look())) return false;
    if (look()?.isFile() && (DATA.test(path) || !BUILD_OUTPUT.test(path))) {
      makeFolder(join(rescued, posix.dirname(path)));
      copyFileSync(file, onDisk(rescued, path), constants.COPYFILE_FICLONE);
    }
    mkdirSync(onDisk(root, posix.dirname(path)), { recursive: true });
    try {
      rmSync(draft, { force: true });
      writeDraft(path, stats, draft);
      if (isTheirs(look())) return false;
      renameOver(draft, file);
      return true;
    } finally {
      rmSync(draft, { force: true });
    }
  }

  for (const [path, stats] of await outputsOf(copy, files, since)) {
    try {
      result[giveBack(path, stats) ? 'returned' : 'left'].push(path);
    } catch (error) {
      if (!errorCode(error)) throw error;
      result.left.push(path);
    }
    await pause();
  }
  return result;
}

async function outputsOf(copy: string, files: Snapshot, since: number): Promise<[string, Stats][]> {
  const ignored = new Set(files.ignored);
  const outputs: [string, Stats][] = [];
  await walk(copy, (path, stats) => {
    if (NOT_AN_OUTPUT.test(path)) return false;
    if (stats.isDirectory()) return !namesIn(copy, path).some((name) => MARKS.has(name));
    // Unlike the modification time, the change time cannot be set back by `tar` or `cp -p`.
    if (stats.ctimeMs > since && coverOf(ignored, path) && (stats.isFile() || stats.isSymbolicLink()))
      outputs.push([path, stats]);
    return false;
  });
  return outputs.sort(([a], [b]) => (a < b ? -1 : 1));
}
