import { join, resolve } from 'node:path';
import { stateHome } from '../../process/home.ts';
import { pathInRoot } from '../../process/paths.ts';
import { readJson, realPath, textOf, writeJson } from '../../store/files.ts';
import { EDITOR_RULES } from '../ignored-files.ts';
import { parentsOf } from '../names.ts';
import type { RepositoryFacts } from '../repository.ts';

/** The name under which a file is written before it is renamed into place. */
export const DRAFT_NAME = '.donewhen-draft';

/** What tools leave behind, whether or not the project remembered to ignore it. */
const GENERATED = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.venv',
  '.tox',
  '.nyc_output',
  '.DS_Store',
];
/** With no repository, nobody has had a reason to write ignore rules. */
const WITHOUT_REPOSITORY = ['.env', '.env.local', '.env.*.local', '.hg/', '.svn/', '.jj/'];
/** A folder that holds one of these is a cache (cargo's `target`, for one) or a Python environment, whatever its name. */
const GENERATED_FOLDER_TAG = /^(.+\/)(CACHEDIR\.TAG|pyvenv\.cfg)$/s;

/** The ignore rules that apply besides the work tree's `.gitignore` files. They are read once, so a maker cannot add any. */
export function excludeRules(workTree: string, repository: RepositoryFacts | null): string[] {
  return [
    ...GENERATED,
    ...EDITOR_RULES,
    ...(repository
      ? trackedNodeModules(repository.tracked).map((folder) => `!${ruleFor(folder)}`)
      : WITHOUT_REPOSITORY),
    // Git, too, goes on without a file of its own that it cannot read.
    ...(repository?.excludeFiles.map((file) => textOf(file)) ?? []),
    ...ownState(workTree).map(ruleFor),
    DRAFT_NAME,
  ];
}

/** The folders that `untracked` shows to be caches or Python environments, each with its closing slash. */
export function generatedFolders(untracked: string[]): string[] {
  return untracked.flatMap((path) => GENERATED_FOLDER_TAG.exec(path)?.[1] ?? []);
}

/** The folders among `untracked` that are other worktrees of this repository, where other work goes on. */
export function otherWorktrees(
  untracked: string[],
  { workTree, repository }: { workTree: string; repository: RepositoryFacts | null },
): string[] {
  // Beside a bare repository, its worktrees are all that there is.
  if (!repository?.tracked.length) return [];
  const worktrees = join(repository.commonFolder, 'worktrees');
  return untracked.filter((path) => {
    const gitFolder = path.endsWith('/') && /^gitdir: (.+)/.exec(textOf(workTree, path, '.git'))?.[1];
    return gitFolder && realPath(resolve(workTree, path, gitFolder, '..')) === realPath(worktrees);
  });
}

/**
 * Paths whose ignore rule a maker took away stay out of the next runs' snapshots too, or running again would put `.env`
 * into the store and before the checker. That lasts until the person commits, and so makes the rules their own.
 */
export function trackUnignored(viewFolder: string, head: string | null) {
  const file = join(viewFolder, 'exposed.json');
  const saved = readJson<{ head: string | null; paths: string[] }>(file);
  const fromEarlierRuns = saved?.head === head ? saved.paths : [];
  let count = fromEarlierRuns.length;
  return {
    fromEarlierRuns,
    save(paths: Set<string>): void {
      if (paths.size !== count) writeJson(file, { head, paths: [...paths] });
      count = paths.size;
    },
  };
}

/** A rule that matches exactly this path. */
export function ruleFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

function trackedNodeModules(tracked: string[]): string[] {
  const folders = new Set(tracked.filter((path) => path.includes('node_modules/')).flatMap(parentsOf));
  return [...folders].filter((folder) => /(^|\/)node_modules$/.test(folder));
}

function ownState(workTree: string): string[] {
  const path = pathInRoot(workTree, stateHome());
  return path ? [path] : [];
}
