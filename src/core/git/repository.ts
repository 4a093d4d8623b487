import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type GitContext, git, gitEnvironment, gitLine, orNull } from './command.ts';
import { splitNames } from './names.ts';

/** What the snapshots take over from the user's repository. */
export interface RepositoryFacts {
  tracked: string[];
  /** The ignore files outside the work tree, weakest first. */
  excludeFiles: string[];
  ignoresCase: boolean;
  objects: { folder: string; format: string };
}

const USER_SETTINGS = /^GIT_(CONFIG_|AUTHOR_|COMMITTER_|ATTR_NOSYSTEM|LFS_)/;

/**
 * The user's repository with their own settings, but without hooks or a file-system monitor. Naming the git folder
 * outright also lets this work where someone else owns the files, as in a container.
 */
export function inRepository(workTree: string, env: NodeJS.ProcessEnv = {}): GitContext {
  const settings = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'core.longpaths=true', 'core.safecrlf=false'];
  return {
    cwd: workTree,
    env: { ...gitEnvironment(USER_SETTINGS), GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', ...env },
    options: ['--git-dir=.git', '--work-tree=.', ...settings.flatMap((setting) => ['-c', setting])],
  };
}

/** Only reads. `null` for a folder that is no repository, or one too broken for git to open. */
export async function readRepository(workTree: string): Promise<RepositoryFacts | null> {
  const context = inRepository(workTree);
  const [places, tracked, excludesFile, ignoresCase] = await Promise.all([
    orNull(gitLine(context, ['rev-parse', '--show-object-format', '--git-common-dir'])),
    listTracked(context),
    orNull(gitLine(context, ['config', '--type=path', 'core.excludesFile'])),
    orNull(gitLine(context, ['config', '--type=bool', 'core.ignoreCase'])),
  ]);
  if (places === null) return null;
  const [format = 'sha1', ...folder] = places.split('\n');
  const gitFolder = resolve(workTree, folder.join('\n'));
  const usualExcludes = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  return {
    tracked,
    excludeFiles: [resolve(workTree, excludesFile ?? usualExcludes), join(gitFolder, 'info/exclude')],
    ignoresCase: ignoresCase === 'true',
    objects: { folder: join(gitFolder, 'objects'), format },
  };
}

async function listTracked(context: GitContext): Promise<string[]> {
  const listing =
    (await orNull(git(context, ['ls-files', '-z', '--recurse-submodules']))) ??
    (await orNull(git(context, ['ls-files', '-z'])));
  return listing ? splitNames(listing) : [];
}
