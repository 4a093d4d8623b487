import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The top of the repository that holds `folder`, or the folder itself. It starts no process, so every verb can ask. */
export function findRoot(folder: string): { root: string; isRepository: boolean } {
  const start = realpathSync.native(folder);
  for (let root = start; ; root = dirname(root)) {
    if (isRepositoryTop(root)) return { root, isRepository: true };
    if (dirname(root) === root) return { root: start, isRepository: false };
  }
}

/** In a linked worktree or a submodule, `.git` is a file that points to the real folder. */
export function isRepositoryTop(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return existsSync(dotGit) && (statSync(dotGit).isFile() || existsSync(join(dotGit, 'HEAD')));
}
