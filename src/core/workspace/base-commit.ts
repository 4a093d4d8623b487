import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Against } from '../model/events.ts';
import { Refusal } from '../model/refusal.ts';
import { type GitContext, git, gitLine, orNull } from './git.ts';
import { readHead } from './head.ts';
import { splitNames } from './names.ts';
import { inRepository } from './repository.ts';
import { isRepositoryTop } from './root.ts';

/** The commit that `ref` names. Without one, the merge base with the default branch, or `HEAD` on that branch. */
export async function chooseBase(root: string, ref?: string): Promise<Against> {
  if (!isRepositoryTop(root)) {
    throw new Refusal('no-repository', `Changes are verified against a commit, and ${root} is in no git repository.`);
  }
  const repository = inRepository(root);
  if (ref === undefined) return defaultBase(repository);
  const commit = await orNull(gitLine(repository, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]));
  if (!commit || !/^[0-9a-f]+$/.test(commit))
    throw new Refusal('no-base', `--base "${ref}" names no branch, tag or commit in ${root}.`);
  return { ref, commit };
}

/** The text of a file at a commit, or `null` if the commit has no such file. */
export async function readCommitted(root: string, commit: string, path: string): Promise<string | null> {
  const bytes = await orNull(git(inRepository(root), ['cat-file', 'blob', `${commit}:${path}`]));
  return bytes && new TextDecoder().decode(bytes);
}

/** The names in a folder at a commit. */
export async function listCommitted(root: string, commit: string, folder: string): Promise<string[]> {
  const names = await orNull(git(inRepository(root), ['ls-tree', '-z', '--name-only', `${commit}:${folder}`]));
  return names ? splitNames(names) : [];
}

/** Lets `read` look at a temporary folder with the files of a commit. Those in Git LFS are only pointers there. */
export async function inCheckout<T>(root: string, commit: string, read: (folder: string) => T): Promise<T> {
  const scratch = mkdtempSync(join(tmpdir(), 'donewhen-'));
  try {
    const repository = inRepository(root, { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' });
    repository.options?.push('-c', 'core.splitIndex=false');
    await git(repository, ['read-tree', commit]);
    await git(repository, ['checkout-index', '--all', `--prefix=${join(scratch, 'files')}/`]);
    return read(join(scratch, 'files'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** It never settles for `HEAD` when in doubt, because all that is committed would then pass unexamined. */
async function defaultBase(repository: GitContext): Promise<Against> {
  const head = await readHead(repository.cwd);
  if (!head) throw new Refusal('no-base', 'There is no commit yet to verify the changes against.');
  const [branches, current] = await Promise.all([
    listBranches(repository),
    orNull(gitLine(repository, ['symbolic-ref', '--quiet', 'HEAD'])),
  ]);
  const name = await defaultBranch(repository, branches, current);
  if (!name) throw needsBase('No default branch was found.');
  if (current === `refs/heads/${name}`) return { ref: 'HEAD', commit: head };

  // The local branch and its remote ones may each be behind, and git takes the newest commit that any of them shares.
  const tips = branches.filter((branch) => branch.name === name).map(({ ref }) => ref);
  const commit = await orNull(gitLine(repository, ['merge-base', head, ...tips]));
  if (!commit) throw needsBase(`HEAD shares no commit with ${name}. A shallow clone needs \`git fetch --unshallow\`.`);
  return { ref: name, commit };
}

interface Branch {
  ref: string;
  /** Without the remote. */
  name: string;
  /** For a remote's `HEAD`, the name of the branch that it points to. */
  pointsTo: string;
}

async function listBranches(repository: GitContext): Promise<Branch[]> {
  const listing = ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes'];
  const nameOf = (ref: string) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  return (await gitLine(repository, listing)).split('\n').map((line) => {
    const [ref = '', target = ''] = line.split(' ');
    return { ref, name: nameOf(ref), pointsTo: nameOf(target) };
  });
}

async function defaultBranch(repository: GitContext, branches: Branch[], current: string | null) {
  const remoteHeads = branches.filter(({ name }) => name === 'HEAD');
  const names = [
    (remoteHeads.find(({ ref }) => ref === 'refs/remotes/origin/HEAD') ?? remoteHeads[0])?.pointsTo,
    await orNull(gitLine(repository, ['config', 'init.defaultBranch'])),
    'main',
    'master',
  ];
  const isOnlyBranch = branches.length === 1 && branches[0]?.ref === current;
  return isOnlyBranch ? branches[0]?.name : names.find((wanted) => branches.some(({ name }) => name === wanted));
}

function needsBase(why: string): Refusal {
  return new Refusal('no-default-base', `${why} Name the commit to verify against with --base.`);
}
