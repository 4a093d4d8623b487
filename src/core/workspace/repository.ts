import { lstatSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type GitContext, git, gitEnvironment, gitLine, orNull } from './git.ts';
import { splitNames } from './names.ts';

/** What the snapshots take over from the user's repository. */
export interface RepositoryFacts {
  /** The commit that is checked out; `null` before the first. */
  head: string | null;
  tracked: string[];
  /** The git folder that all its worktrees share. */
  commonFolder: string;
  objectFormat: string;
  /** The ignore files outside the work tree, weakest first. */
  excludeFiles: string[];
  ignoresCase: boolean;
}

const USER_SETTINGS = /^GIT_(CONFIG_|AUTHOR_|COMMITTER_|ATTR_NOSYSTEM|LFS_)/;

/**
 * The user's repository with their own settings, but without hooks or a file-system monitor. Naming the git folder
 * outright also lets this work where someone else owns the files, as in a container.
 */
export function inRepository(workTree: string, env: NodeJS.ProcessEnv = {}): GitContext {
  const settings = [`core.hooksPath=${devNull}`, 'core.fsmonitor=false', 'core.longpaths=true', 'core.safecrlf=false'];
  return {
    cwd: workTree,
    env: { ...gitEnvironment(USER_SETTINGS), GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', ...env },
    options: ['--git-dir=.git', '--work-tree=.', ...settings.flatMap((setting) => ['-c', setting])],
  };
}

/** Only reads. `null` for a folder that is no repository, or one too broken for git to open. */
export async function readRepository(workTree: string): Promise<RepositoryFacts | null> {
  const context = inRepository(workTree);
  const [places, tracked, excludesFile] = await Promise.all([
    orNull(gitLine(context, ['rev-parse', '--show-object-format', '--git-common-dir', '--revs-only', 'HEAD^{commit}'])),
    listTracked(context),
    orNull(gitLine(context, ['config', '--type=path', 'core.excludesFile'])),
  ]);
  const [, objectFormat, folder, head = null] = /^(\w+)\n(.+?)(?:\n([0-9a-f]{40,}))?$/s.exec(places ?? '') ?? [];
  if (!objectFormat || !folder) return null;
  const commonFolder = resolve(workTree, folder);
  const usualExcludes = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const excludeFiles = [resolve(workTree, excludesFile ?? usualExcludes), join(commonFolder, 'info/exclude')];
  return { head, tracked, commonFolder, objectFormat, excludeFiles, ignoresCase: ignoresCase(workTree) };
}

/** The folder of this work tree's own index and HEAD. */
export async function gitFolderOf(workTree: string): Promise<string> {
  return resolve(workTree, await gitLine(inRepository(workTree), ['rev-parse', '--git-dir']));
}

/** The disk is asked, because `core.ignoreCase` stays as it was when a repository is copied from another system. */
function ignoresCase(workTree: string): boolean {
  const inode = (name: string) => lstatSync(join(workTree, name), { throwIfNoEntry: false })?.ino;
  return inode('.GIT') === inode('.git');
}

async function listTracked(context: GitContext): Promise<string[]> {
  const listing =
    (await orNull(git(context, ['ls-files', '-z', '--recurse-submodules']))) ??
    (await orNull(git(context, ['ls-files', '-z'])));
  return listing ? splitNames(listing) : [];
}
