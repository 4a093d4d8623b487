import type { Stats } from 'node:fs';
import { Refusal } from '../../model/refusal.ts';
import { examine, GIB, heaviest, inGib, locate } from '../disk.ts';
import { coverOf } from '../names.ts';
import type { RepositoryFacts } from '../repository.ts';
import { isRepositoryTop } from '../root.ts';
import { generatedFolders, otherWorktrees, ruleFor } from './excludes.ts';
import type { Status, View } from './view.ts';

/** What decides whether a path is recorded, besides the `.gitignore` files of the moment. */
export interface ScanRules {
  workTree: string;
  repository: RepositoryFacts | null;
  rules: string[];
  /** Recorded even if they are ignored. */
  alwaysRecorded: Set<string>;
  /** Never recorded, even if the maker takes their ignore rule away. */
  ignoredAtStart: Set<string>;
  /** Those of `ignoredAtStart` that no rule ignores any more. */
  noLongerIgnored: Set<string>;
}

/** The paths that may differ from the base, sorted by what is at them now. */
export interface ChangedPaths {
  present: Map<string, Stats>;
  absent: string[];
  ignored: string[];
  tooLarge: string[];
  staged: boolean;
}

const MOST_UNTRACKED_BYTES = 2 * GIB;

/** One `git status`, and another each time that it turns up something which git has to be told about. */
export async function findChangedPaths(view: View, scope: ScanRules): Promise<ChangedPaths> {
  const handled = new Set<string>();
  const isNew = (path: string) => !handled.has(path) && handled.add(path);
  for (;;) {
    const status = keepIgnoredAtStart(await view.status(), scope);
    const toExclude = [...generatedFolders(status.untracked), ...otherWorktrees(status.untracked, scope)].filter(isNew);
    if (toExclude.length > 0) {
      scope.rules.push(...toExclude.map(ruleFor));
      view.setExcludes(scope.rules);
      continue;
    }
    // Git looks inside another repository only if the index has a path in it, and then treats it as any folder.
    const placeholders = nestedRepositories(status, scope).map((folder) => `${folder}.donewhen-placeholder`);
    const toReread = [...placeholders, ...ignoredButRecorded(status, scope)].filter(isNew);
    if (toReread.length === 0) return classify(status, scope);
    await view.forceReread(toReread);
  }
}

function keepIgnoredAtStart(status: Status, { ignoredAtStart, noLongerIgnored, alwaysRecorded }: ScanRules): Status {
  const ignored = new Set(status.ignored);
  const untracked = status.untracked.filter((path) => {
    const cover = alwaysRecorded.has(path) ? undefined : coverOf(ignoredAtStart, path);
    if (cover) for (const list of [ignored, noLongerIgnored]) list.add(cover);
    return !cover;
  });
  return { ...status, untracked, ignored: [...ignored].sort() };
}

function nestedRepositories({ untracked, modified, deleted }: Status, { workTree }: ScanRules): string[] {
  const wereFiles = [...modified, ...deleted].filter(
    (path) => isRepositoryTop(`${workTree}/${path}`) && locate(workTree, path).kind === 'folder',
  );
  return [...untracked.filter((path) => path.endsWith('/')), ...wereFiles.map((path) => `${path}/`)];
}

function ignoredButRecorded(status: Status, { alwaysRecorded, workTree }: ScanRules): string[] {
  if (status.ignored.length === 0) return [];
  const ignored = new Set(status.ignored);
  return [...alwaysRecorded].filter((path) => coverOf(ignored, path) && locate(workTree, path).kind === 'file');
}

function classify(
  { modified, untracked, deleted, ignored, staged }: Status,
  { workTree, alwaysRecorded }: ScanRules,
): ChangedPaths {
  const paths: ChangedPaths = { present: new Map(), absent: deleted, ignored, tooLarge: [], staged };
  for (const path of [...modified, ...untracked]) {
    const found = examine(workTree, path);
    if (found.kind === 'file') paths.present.set(path, found.stats);
    else if (!path.endsWith('/')) paths.absent.push(path);
    if (found.kind === 'too-large') paths.tooLarge.push(path);
    if (found.kind === 'opaque') paths.ignored.push(path);
  }
  const optional = untracked.filter((path) => !alwaysRecorded.has(path));
  refuseTooMuchUntracked(optional.map((path) => [path, paths.present.get(path)?.size ?? 0]));
  return paths;
}

/** A data set that nobody has ignored, or a home folder, would take minutes to copy and could fill the disk. */
function refuseTooMuchUntracked(untracked: [path: string, bytes: number][]): void {
  const total = untracked.reduce((sum, [, bytes]) => sum + bytes, 0);
  if (total <= MOST_UNTRACKED_BYTES) return;
  const [top, bytes] = heaviest(untracked, (path) => path.slice(0, path.indexOf('/') + 1) || 'the top folder');
  throw new Refusal(
    'too-large',
    `A snapshot would have to copy ${inGib(total)} of untracked files, ${inGib(bytes)} of it in ${top}, and the limit is ${inGib(MOST_UNTRACKED_BYTES)}. List what is not source in a .gitignore file.`,
  );
}
