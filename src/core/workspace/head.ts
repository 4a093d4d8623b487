import { git, gitLine, orNull } from './git.ts';
import { splitNames } from './names.ts';
import { inRepository } from './repository.ts';
import { isRepositoryTop } from './root.ts';

/** The commit that is checked out; `null` before the first commit, or outside a repository. */
export async function readHead(workTree: string): Promise<string | null> {
  if (!isRepositoryTop(workTree)) return null;
  return orNull(gitLine(inRepository(workTree), ['rev-parse', '--quiet', '--verify', 'HEAD^{commit}']));
}

/** The paths touched by the commits that HEAD has and `head` has not. Empty if `head` itself has since been pruned. */
export async function committedSince(workTree: string, head: string | null): Promise<Set<string>> {
  if (!isRepositoryTop(workTree)) return new Set();
  const context = inRepository(workTree);
  const commits = await orNull(git(context, ['rev-list', 'HEAD', ...(head ? [`^${head}`] : []), '--']));
  if (!commits?.length) return new Set();
  const touched = ['diff-tree', '--stdin', '-r', '-z', '-c', '--root', '--name-only', '--no-commit-id'];
  return new Set(splitNames(await git(context, touched, { input: commits })));
}
