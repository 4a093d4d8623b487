import { existsSync, readFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { stateHome } from '../../process/home.ts';
import { realPath } from '../../store/files.ts';
import { onDisk } from '../disk.ts';
import { coverOf, parentsOf } from '../names.ts';
import { isRepositoryTop } from '../root.ts';
import type { Entry, Snapshot, Snapshots } from '../snapshots.ts';
import { ifReachable, rawNamesIn, walk } from './folders.ts';
import { ENV_FILE } from './relocate.ts';

export interface CopySource {
  /** Its work tree is what is copied: the person's folder, or another copy. */
  source: Snapshots;
  /** The source's latest snapshot, which says what no tree holds. */
  files: Snapshot;
  /** What the copy's recorded files must be. It wins over an ignored file of the same path. */
  tree: string;
  /** Ignored files, or folders, that must not be in the copy. */
  omit?: string[];
  /** A fresh copy with no ignored files, for a loop that has a `setup`. */
  bare?: boolean;
  withoutEnvFiles?: boolean;
  signal: AbortSignal;
}

export interface Recorded {
  entry: Entry;
  /** The source's file of that path, which may be another version. */
  original?: Stats;
  differs: boolean;
}

/** Everything that a copy must hold, by path. */
export interface Contents {
  /** Each comes after the one that holds it. */
  folders: Set<string>;
  recorded: Map<string, Recorded>;
  /** Files and links that no tree holds, as they are in the source. */
  mirrored: Map<string, Stats>;
  /** The tops of the repository and of those inside it. The outermost is `''`. */
  repositories: string[];
}

const MOST_MIRRORED_FILES = 500_000;

/** Caches that name the source's files in a form that cannot be rewritten. Their tools make them again. */
const TIED_TO_THEIR_PLACE = /-pytest-[\d.]+\w*\.pyc$|(^|\/)\.gradle\/configuration-cache$/;
/** These build systems go on building the folder that they were configured for. */
const CONFIGURED_BUILD = /(^|\/)(CMakeCache\.txt|meson-private\/coredata\.dat)$/;
const PACKAGES = /(^|\/)(node_modules|site-packages)\//;

export async function listContents(selection: CopySource): Promise<Contents> {
  const { source, files, tree } = selection;
  const [entries, changes] = await Promise.all([source.entries(tree), source.compare(files.tree, tree)]);
  const differing = new Set(changes.map(({ path }) => path));
  const recorded = new Map([...entries].map(([path, entry]) => [path, { entry, differs: differing.has(path) }]));
  const folders = new Set([...entries.keys()].flatMap(parentsOf));
  const contents: Contents = { folders, recorded, mirrored: new Map(), repositories: [] };
  await addFromSource(contents, selection);
  if (selection.withoutEnvFiles) for (const path of envFilesIn(contents)) contents.mirrored.delete(path);
  return contents;
}

export function envFilesIn({ mirrored }: Contents): string[] {
  return [...mirrored.keys()].filter((path) => ENV_FILE.test(path) && !PACKAGES.test(path)).sort();
}

async function addFromSource(
  contents: Contents,
  { source, files, omit = [], bare, signal }: CopySource,
): Promise<void> {
  const { folders, recorded, mirrored, repositories } = contents;
  const { workTree } = source;
  const unrecorded = new Set([...(bare ? [] : files.ignored), ...files.tooLarge]);
  const ignored = new Set(files.ignored);
  const omitted = new Set(omit.map((path) => path.replace(/\/$/, '')));
  const state = realPath(stateHome());
  const addFolder = (path: string) => {
    if (!folders.has(path)) for (const folder of parentsOf(`${path}/`)) folders.add(folder);
  };

  function visitFolder(path: string): boolean {
    if (join(workTree, path) === state) return false;
    const isIgnored = coverOf(ignored, `${path}/`);
    if (isIgnored && !folders.has(path) && (bare || isOtherWorktree(workTree, path))) return false;
    if (isIgnored || (!folders.has(path) && rawNamesIn(workTree, path).length === 0)) addFolder(path);
    return true;
  }

  function visit(path: string, stats: Stats): boolean {
    const file = recorded.get(path);
    if (file) file.original = stats;
    if (file || omitted.has(path) || TIED_TO_THEIR_PLACE.test(path)) return false;
    if (posix.basename(path) === '.git') {
      const top = path.slice(0, -'/.git'.length);
      if ((!top || folders.has(top)) && isRepositoryTop(join(workTree, top))) repositories.push(top);
      return false;
    }
    if (stats.isDirectory()) return visitFolder(path);
    if (folders.has(path) || !coverOf(unrecorded, path) || !(stats.isFile() || stats.isSymbolicLink())) return false;
    if (CONFIGURED_BUILD.test(path) && !PACKAGES.test(path))
      throw new Refusal('no-copy', `${path} ties its build folder to the project's absolute path`);
    if (mirrored.set(path, stats).size > MOST_MIRRORED_FILES)
      throw new Refusal('no-copy', `it has more than ${MOST_MIRRORED_FILES.toLocaleString('en')} ignored files`);
    if (path.includes('/')) addFolder(posix.dirname(path));
    return false;
  }

  await walk(workTree, visit, signal);
}

/** Other work goes on in such a folder, and it may be as large as the project. */
function isOtherWorktree(workTree: string, folder: string): boolean {
  const dotGit = onDisk(workTree, `${folder}/.git`);
  if (!existsSync(dotGit) || existsSync(onDisk(workTree, `${folder}/.git/HEAD`))) return false;
  return /^gitdir: .*[\\/]worktrees[\\/]/.test(ifReachable(() => readFileSync(dotGit, 'utf8')) ?? '');
}
