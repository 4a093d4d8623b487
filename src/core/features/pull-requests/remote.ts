import { execa } from 'execa';
import { Refusal } from '../../model/refusal.ts';
import { git, gitLine, orNull } from '../../workspace/git.ts';
import { complaintOf, gitUnattended, type Oversight } from '../../workspace/landing/unattended.ts';
import { inRepository } from '../../workspace/repository.ts';
import { isRepositoryTop } from '../../workspace/root.ts';
import type { Repository } from './github.ts';

/** The git remote that pull requests go to. */
export interface Remote {
  root: string;
  name: string;
  url: string;
  repository: Repository;
}

const TRANSFER_MS = 10 * 60_000;
const ADDRESS = /^(?:(\w+):\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+)?[:/]\/?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

/** `origin`, or else the only one. */
export async function findRemote(root: string): Promise<Remote> {
  const context = inRepository(root);
  const names = isRepositoryTop(root) ? (await gitLine(context, ['remote'])).split('\n').filter(Boolean) : [];
  const name = names.length === 1 ? names[0] : names.find((each) => each === 'origin');
  if (!name) {
    const advice = 'Add it with `git remote add origin URL`.';
    throw new Refusal('no-remote', `GitHub is found by the git remote named origin, and ${root} has none. ${advice}`);
  }
  const url = (await orNull(gitLine(context, ['config', `remote.${name}.url`]))) ?? '';
  const [, scheme = 'ssh', host, path] = ADDRESS.exec(url) ?? [];
  if (!host || !path || host.startsWith('.'))
    throw new Refusal('no-remote', `The remote ${name} is not the address of a repository on GitHub.`);
  return { root, name, url, repository: { host: scheme === 'ssh' ? await behindAlias(host) : host, name: path } };
}

/** The branch that `gh pr create` would take for the base of the current one, if the person has set one. */
export async function preferredBase({ root }: Remote): Promise<string | null> {
  const current = await orNull(gitLine(inRepository(root), ['symbolic-ref', '--quiet', '--short', 'HEAD']));
  return current && orNull(gitLine(inRepository(root), ['config', `branch.${current}.gh-merge-base`]));
}

/** The remote's branches that match the pattern, with their commits. */
export async function listBranches(
  remote: Remote,
  pattern: string,
  oversight: Oversight,
): Promise<Map<string, string>> {
  const listing = await transfer(remote, ['ls-remote', '--', remote.name, `refs/heads/${pattern}`], oversight);
  const lines = listing.matchAll(/^(\w+)\trefs\/heads\/(\S+)/gm);
  return new Map([...lines].map(([, commit = '', name = '']) => [name, commit]));
}

/** Fetches one branch, and gives its commit. */
export async function fetchBranch(remote: Remote, branch: string, oversight: Oversight): Promise<string> {
  const tracking = `refs/remotes/${remote.name}/${branch}`;
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules'];
  await transfer(remote, ['fetch', ...flags, '--', remote.name, `+refs/heads/${branch}:${tracking}`], oversight);
  return gitLine(inRepository(remote.root), ['rev-parse', '--verify', tracking]);
}

/** Pushes one commit to one branch, never by force, and nothing else with it. */
export async function push(remote: Remote, commit: string, branch: string, oversight: Oversight): Promise<void> {
  const flags = ['--quiet', '--no-follow-tags', '--recurse-submodules=no'];
  await transfer(remote, ['push', ...flags, '--', remote.name, `${commit}:refs/heads/${branch}`], oversight);
}

export async function isAncestor({ root }: Remote, commit: string, of: string): Promise<boolean> {
  return (await orNull(git(inRepository(root), ['merge-base', '--is-ancestor', commit, of]))) !== null;
}

async function transfer({ root, name }: Remote, args: string[], oversight: Oversight): Promise<string> {
  const ofNetwork = Object.entries(process.env).filter(([key]) => /^GIT_(SSH|SSL_|PROXY_|HTTP_)/.test(key));
  const context = inRepository(root, Object.fromEntries(ofNetwork));
  // After the person's own helpers, so that a login to gh is all that it takes.
  context.options?.push('-c', 'credential.helper=!gh auth git-credential');
  const result = await gitUnattended(context, args, { ...oversight, timeoutMs: TRANSFER_MS });
  oversight.signal?.throwIfAborted();
  if (result.exitCode === 0) return result.stdout;
  const what = args[0] === 'push' ? `The push to ${name} failed` : `The remote ${name} could not be read`;
  throw new Refusal('remote', `${what}: ${complaintOf(result)}.`);
}

/** People with two accounts give the host another name in their SSH settings. `ssh -G` only prints those. */
async function behindAlias(host: string): Promise<string> {
  const { stdout } = await execa('ssh', ['-G', '--', host], { reject: false, stdin: 'ignore', timeout: 10_000 });
  return (/^hostname (\S+)/m.exec(stdout ?? '')?.[1] ?? host).replace(/^ssh\.(?=github\.com$)/, '');
}
