import type { Stats } from 'node:fs';
import { examine, locate } from '../disk.ts';
import { coverOf } from '../names.ts';
import type { RepositoryFacts } from '../repository.ts';
import { isRepositoryTop } from '../root.ts';
import { refuseBulk } from './bulk.ts';
import { markedFolders, otherWorktrees, ruleFor } from './excludes.ts';
import type { Status, View } from './view.ts';

/** What decides whether a path is recorded, besides the `.gitignore` files of the moment. */
export interface Scope {
  workTree: string;
  repository: RepositoryFacts | null;
  rules: string[];
  /** Recorded even if they are ignored. */
  followed: Set<string>;
  /** Never recorded: what was ignored when the run began. */
  barred: Set<string>;
  /** Those of `barred` that no rule ignores any more. */
  exposed: Set<string>;
}

/** The paths that may differ from the base, sorted by what is at them now. */
export interface Survey {
  present: Map<string, Stats>;
  absent: string[];
  ignored: string[];
  tooLarge: string[];
  staged: boolean;
}

/** One `git status`, and another each time that it turns up something which git has to be told about. */
export async function surveyWorkTree(view: View, scope: Scope): Promise<Survey> {
  const handled = new Set<string>();
  const isNew = (path: string) => !handled.has(path) && handled.add(path);
  for (;;) {
    const status = withoutBarred(await view.status(), scope);
    const foreign = [...markedFolders(status.untracked), ...otherWorktrees(status.untracked, scope)].filter(isNew);
    if (foreign.length > 0) {
      scope.rules.push(...foreign.map(ruleFor));
      view.setExcludes(scope.rules);
      continue;
    }
    // Git looks inside another repository only if the index has a path in it, and then treats it as any folder.
    const placeholders = nestedRepositories(status, scope).map((folder) => `${folder}.donewhen-placeholder`);
    const marks = [...placeholders, ...hiddenFromView(status, scope)].filter(isNew);
    if (marks.length === 0) return sortPaths(status, scope);
    await view.mark(marks);
  }
}

function withoutBarred(status: Status, { barred, exposed, followed }: Scope): Status {
  const ignored = new Set(status.ignored);
  const untracked = status.untracked.filter((path) => {
    const cover = followed.has(path) ? undefined : coverOf(barred, path);
    if (cover) for (const list of [ignored, exposed]) list.add(cover);
    return !cover;
  });
  return { ...status, untracked, ignored: [...ignored].sort() };
}

function nestedRepositories({ untracked, modified, deleted }: Status, { workTree }: Scope): string[] {
  const wereFiles = [...modified, ...deleted].filter(
    (path) => isRepositoryTop(`${workTree}/${path}`) && locate(workTree, path).kind === 'folder',
  );
  return [...untracked.filter((path) => path.endsWith('/')), ...wereFiles.map((path) => `${path}/`)];
}

function hiddenFromView(status: Status, { followed, workTree }: Scope): string[] {
  if (status.ignored.length === 0) return [];
  const ignored = new Set(status.ignored);
  return [...followed].filter((path) => coverOf(ignored, path) && locate(workTree, path).kind === 'file');
}

function sortPaths({ modified, untracked, deleted, ignored, staged }: Status, { workTree, followed }: Scope): Survey {
  const survey: Survey = { present: new Map(), absent: deleted, ignored, tooLarge: [], staged };
  for (const path of [...modified, ...untracked]) {
    const found = examine(workTree, path);
    if (found.kind === 'file') survey.present.set(path, found.stats);
    else if (!path.endsWith('/')) survey.absent.push(path);
    if (found.kind === 'too-large') survey.tooLarge.push(path);
    if (found.kind === 'opaque') survey.ignored.push(path);
  }
  refuseBulk(
    untracked.filter((path) => !followed.has(path)),
    (path) => survey.present.get(path)?.size ?? 0,
  );
  return survey;
}
