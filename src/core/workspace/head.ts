import { git, gitLine, orNull } from './git.ts';
import { splitNames } from './names.ts';
import { inRepository } from './repository.ts';
import { isRepositoryTop } from './root.ts';

/** The commit that is checked out; `null` before the first commit, or outside a repository. */
export async function readHead(workTree: string): Promise<string | null> {
  if (!isRepositoryTop(workTree)) return null;
  return orNull(gitLine(inRepository(workTree), ['rev-parse', '--quiet', '--verify', 'HEAD^{commit}']));
}

/**
 * The paths that commits since `head` have touched, and that are now on disk as they were committed. Empty if `head`
 * itself has since been pruned.
 */
export async function committedSince(workTree: string, head: string | null): Promise<Set<string>> {
  if (!isRepositoryTop(workTree)) return new Set();
  const context = inRepository(workTree);
  const commits = await orNull(git(context, ['rev-list', 'HEAD', ...(head ? [`^${head}`] : []), '--']));
  if (!commits?.length) return new Set();
  const touched = ['diff-tree', '--stdin', '-r', '-z', '-c', '--root', '--name-only', '--no-commit-id'];
  const uncommitted = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const dirty = new Set(splitNames(await git(context, uncommitted)).map((line) => line.slice(3)));
  return new Set(splitNames(await git(context, touched, { input: commits }))).difference(dirty);
}
