import { constants, copyFileSync, existsSync, lstatSync, lutimesSync, mkdirSync, rmSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { errorCode, makeFolder, renameOver } from '../../store/files.ts';
import { unsavedPaths } from '../../store/unsaved.ts';
import { blockedAbove, onDisk } from '../disk.ts';
import { coverOf } from '../names.ts';
import { rescueFolder } from '../objects/layout.ts';
import { DRAFT_NAME } from '../scan/excludes.ts';
import type { Snapshot } from '../snapshots.ts';
import { ifReachable, pacer, rawNamesIn, stampOf, walk } from './folders.ts';
import { copyIgnored, readStamps } from './mirror.ts';
import { type Relocation, relocation } from './relocate.ts';

/** Installed packages and tools' caches, which only their own tools may write. */
const NOT_AN_OUTPUT =
  /(^|\/)(node_modules|bower_components|(?<!(dist|build|out|public)\/(.*\/)?)vendor|site-packages|__pycache__|maven-status|[^/]+\.(egg-info|tsbuildinfo)|\.(git|venv|tox|nox|yarn|pnpm-store|pnp\.[^/]+|gradle|turbo|nyc_output|hypothesis|terraform|dart_tool|DS_Store|donewhen-draft|[\w-]*cache|next\/cache))$/;
/** A folder that holds one of these is a cache, such as cargo's `target`, or an environment, whatever its name. */
const MARKS = new Set(['CACHEDIR.TAG', '.rustc_info.json', 'pyvenv.cfg', 'conda-meta', 'CMakeCache.txt']);
const BUILD_OUTPUT =
  /(^|\/)(dist|build|out|target|obj|coverage|htmlcov|test-results|\.(next|nuxt|output|svelte-kit))\/|(\.(o|obj|a|so|dylib|dll|exe|class|d|map)|(^|\/)\.coverage)$/;
const DATA = /(^|\/)\.env[^/]*$|\.(db|sqlite3?)$/;
/** The file system's clock lags behind `Date.now()` by up to a tick. */
const TICK_MS = 10;
/** The change time of each file that this process has written. One that still has it is nobody's edit. */
const givenBack = new Map<string, number | undefined>();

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
  const start = since - TICK_MS;
  const relocate = relocation([copy], root);
  const rescued = rescueFolder(root, `outputs-${Math.round(since)}`);
  const unsaved = unsavedPaths();
  const outputs = await outputsOf(copy, files, start);
  // A database and its log go together or not at all: either one is damaged by another version of the other.
  const isInUse = (path: string) => {
    const main = path.replace(/-(wal|shm|journal)$/, '');
    return unsaved.has(join(root, path)) || isTheirs(root, main, start) || existsSync(onDisk(root, `${main}-wal`));
  };
  const inUse = new Set([...outputs.keys()].filter(isInUse));

  const result = { returned: [] as string[], left: [] as string[] };
  const pause = pacer();
  for (const [path, stats] of outputs) {
    const isReturned = !inUse.has(path) && giveBack({ copy, root, rescued, start, relocate }, path, stats);
    result[isReturned ? 'returned' : 'left'].push(path);
    await pause();
  }
  return result;
}

async function outputsOf(copy: string, files: Snapshot, start: number): Promise<Map<string, Stats>> {
  const ignored = new Set(files.ignored);
  const stamps = readStamps(copy);
  const outputs: [string, Stats][] = [];
  await walk(copy, (path, stats) => {
    if (NOT_AN_OUTPUT.test(path)) return false;
    if (stats.isDirectory()) return !rawNamesIn(copy, path).some((name) => MARKS.has(name));
    // Unlike the modification time, the change time cannot be set back by `tar` or `cp -p`.
    if (stats.ctimeMs <= start || !coverOf(ignored, path) || !(stats.isFile() || stats.isSymbolicLink())) return false;
    if (stamps.get(path)?.[2] !== stampOf(stats)) outputs.push([path, stats]);
    return false;
  });
  return new Map(outputs.sort(([a], [b]) => (a < b ? -1 : 1)));
}

interface Return {
  copy: string;
  root: string;
  rescued: string;
  start: number;
  relocate: Relocation;
}

function giveBack({ copy, root, rescued, start, relocate }: Return, path: string, stats: Stats): boolean {
  if (blockedAbove(root, path)) return false;
  const [file, draft] = [onDisk(root, path), onDisk(root, posix.join(posix.dirname(path), DRAFT_NAME))];
  try {
    if (look(root, path)?.isFile() && !isGivenBack(root, path) && (DATA.test(path) || !BUILD_OUTPUT.test(path))) {
      makeFolder(join(rescued, posix.dirname(path)));
      copyFileSync(file, onDisk(rescued, path), constants.COPYFILE_FICLONE);
    }
    mkdirSync(onDisk(root, posix.dirname(path)), { recursive: true });
    rmSync(draft, { force: true });
    copyIgnored(copy, path, stats, draft, relocate);
    // It must not look newer than a source file that the person has changed meanwhile, and that it was not built from.
    if (stats.mtimeMs > start) lutimesSync(draft, stats.atime, start / 1000);
    if (isTheirs(root, path, start)) return false;
    renameOver(draft, file);
    givenBack.set(join(root, path), look(root, path)?.ctimeMs);
    return true;
  } catch (error) {
    if (!errorCode(error)) throw error;
    return false;
  } finally {
    ifReachable(() => rmSync(draft));
  }
}

function isTheirs(root: string, path: string, start: number): boolean {
  const stats = look(root, path);
  return stats !== undefined && (stats.isDirectory() || stats.ctimeMs > start) && !isGivenBack(root, path);
}

function isGivenBack(root: string, path: string): boolean {
  return givenBack.get(join(root, path)) === look(root, path)?.ctimeMs;
}

function look(root: string, path: string): Stats | undefined {
  return ifReachable(() => lstatSync(onDisk(root, path), { throwIfNoEntry: false }));
}
