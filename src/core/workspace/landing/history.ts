import { join } from 'node:path';
import { temporaryFolder } from '../../store/files.ts';
import { PLAIN } from '../disk.ts';
import { type GitContext, GitError, git, gitLine, orNull } from '../git.ts';
import type { Blobs } from '../merge.ts';
import { joinNames, splitNames } from '../names.ts';
import { openObjects } from '../objects/database.ts';
import { storeFolder } from '../objects/layout.ts';
import { parseEntries, sameEntry } from '../objects/trees.ts';
import { inRepository } from '../repository.ts';
import type { Entries, Entry } from '../snapshots.ts';
import { complaintOf, gitUnattended, type Oversight } from './unattended.ts';

const IDLE_MS = 200;
const SIGNING_MS = 30_000;

/** The repository asks for signed commits, and one could not be signed. The message is a clause. */
export class SigningFailed extends Error {}

export function repositoryBlobs(root: string): Blobs {
  const context = inRepository(root);
  const objects = openObjects(context, (id) => new GitError(`The repository has no object ${id}.`), IDLE_MS);
  return {
    root,
    read: ({ id }) => objects.read(id),
    store: async (input, mode = PLAIN) => ({
      mode,
      id: await gitLine(context, ['hash-object', '-w', '--stdin'], { input }),
    }),
  };
}

export async function committedFiles(root: string, commit: string | null): Promise<Map<string, Entry>> {
  return commit ? listEntries(root, ['ls-tree', '-r', '-z', commit]) : new Map();
}

export function stagedFiles(root: string): Promise<Entries> {
  return listEntries(root, ['ls-files', '--stage', '-z']);
}

/** Sets these paths in an index, and leaves its other entries alone. */
export async function stage(context: GitContext, entries: Entries): Promise<void> {
  const gone = [...entries].flatMap(([path, entry]) => (entry ? [] : [path]));
  const lines = [...entries].flatMap(([path, entry]) => (entry ? [`${entry.mode} ${entry.id}\t${path}`] : []));
  const zeros = '0'.repeat((await gitLine(context, ['hash-object', '--stdin'])).length);
  const input = joinNames([...gone.map((path) => `0 ${zeros}\t${path}`), ...lines]);
  await git(context, ['update-index', '-z', '--index-info'], { input });
}

/**
 * Makes a commit in an index of its own, and moves no ref. `entries` name objects of the user's repository. With
 * `signing` it is signed if the repository's settings say so.
 */
export async function writeCommit(
  root: string,
  parent: string | null,
  message: string,
  entries: Entries,
  signing?: Oversight,
): Promise<string> {
  using folder = temporaryFolder(join(storeFolder(root), 'commit-'));
  const context = inRepository(root, { GIT_INDEX_FILE: join(folder.path, 'index'), ...(await missingIdentity(root)) });
  context.options?.push('-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false');
  await git(context, ['read-tree', parent ?? '--empty']);
  await stage(context, entries);
  // Or a partial clone would download every file that it has left out.
  const tree = await gitLine(context, ['write-tree', '--missing-ok']);
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  const args = ['commit-tree', tree, ...(parent ? ['-p', parent] : [])];
  const signs = signing && (await orNull(gitLine(context, ['config', '--type=bool', 'commit.gpgSign']))) === 'true';
  if (!signs) return await gitLine(context, args, { input });
  const signed = await gitUnattended(context, [...args, '-S'], { ...signing, input, timeoutMs: SIGNING_MS });
  signing.signal?.throwIfAborted();
  if (signed.exitCode !== 0) throw new SigningFailed(`signing failed (${complaintOf(signed)})`);
  return signed.stdout.trim();
}

/** Of the latest commits that people wrote, newest first. */
export async function latestSubjects(root: string): Promise<string[]> {
  const args = ['log', '-z', '--max-count=20', '--no-merges', '--no-show-signature', '--format=%s'];
  const listing = await orNull(git(inRepository(root), args));
  return listing ? splitNames(listing) : [];
}

export function branchTip(root: string, branch: string): Promise<string | null> {
  return orNull(gitLine(inRepository(root), ['rev-parse', '--quiet', '--verify', `refs/heads/${branch}`]));
}

/** What a branch has that `HEAD` has not: the commit where they part, its own, and the paths that differ between those. */
export async function branchChanges(root: string, branch: string) {
  const tip = await branchTip(root, branch);
  if (!tip) return null;
  const base = await orNull(gitLine(inRepository(root), ['merge-base', 'HEAD', tip]));
  const [before, after] = [await committedFiles(root, base), await committedFiles(root, tip)];
  const paths = [...before.keys(), ...after.keys()].filter((path) => !sameEntry(before.get(path), after.get(path)));
  return { base, tip, paths: new Set(paths) };
}

/** Takes the first free name. With `extend` it first tries to move the wanted branch forward, unless it is checked out. */
export async function createBranch(root: string, wanted: string, tip: string, extend = false): Promise<string> {
  const forward = [
    'fetch',
    '--quiet',
    '--no-write-fetch-head',
    '--no-auto-gc',
    '--no-recurse-submodules',
    '.',
    `${tip}:refs/heads/${wanted}`,
  ];
  if (extend && (await orNull(git(inRepository(root), forward)))) return wanted;
  // The flat name is for where a branch is named like the folder that the wanted one would be in.
  const flat = wanted.replace(/[^\w]+/g, '-').replace(/^-|-$/g, '');
  const create = (name: string) => git(inRepository(root), ['branch', '--no-track', '--', name, tip]);
  for (const name of [wanted, `${wanted}-2`, flat]) if (await orNull(create(name))) return name;
  const unique = `${flat}-${tip.slice(0, 8)}`;
  await create(unique);
  return unique;
}

async function listEntries(root: string, args: string[]): Promise<Map<string, Entry>> {
  return parseEntries(await git(inRepository(root), args));
}

async function missingIdentity(root: string): Promise<NodeJS.ProcessEnv> {
  const env: NodeJS.ProcessEnv = {};
  for (const role of ['AUTHOR', 'COMMITTER']) {
    if (await orNull(git(inRepository(root), ['var', `GIT_${role}_IDENT`]))) continue;
    env[`GIT_${role}_NAME`] = 'Donewhen';
    env[`GIT_${role}_EMAIL`] = 'donewhen@localhost';
  }
  return env;
}
