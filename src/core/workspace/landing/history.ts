import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PLAIN } from '../disk.ts';
import { type GitContext, GitError, git, gitLine, orNull } from '../git.ts';
import type { Blobs } from '../merge.ts';
import { joinNames, splitNames } from '../names.ts';
import { openBatch } from '../objects/batch.ts';
import { measureObject } from '../objects/database.ts';
import { storeFolder } from '../objects/layout.ts';
import { inRepository } from '../repository.ts';
import type { Entries, Entry } from '../snapshots.ts';
import { complaintOf, gitUnattended, type Oversight } from './unattended.ts';

const IDLE_MS = 200;
const SIGNING_MS = 30_000;

/** The repository asks for signed commits, and one could not be signed. The message is a clause. */
export class SigningFailed extends Error {}

export function repositoryBlobs(root: string): Blobs {
  const context = inRepository(root);
  const reader = openBatch(context, ['cat-file', '--batch'], measureObject, IDLE_MS);
  return {
    root,
    async read({ id }) {
      const answer = await reader.ask(`${id}\n`);
      const start = answer.indexOf('\n') + 1;
      if (start === answer.length) throw new GitError(`The repository has no object ${id}.`);
      return answer.subarray(start, -1);
    },
    store: async (input, mode = PLAIN) => ({
      mode,
      id: await gitLine(context, ['hash-object', '-w', '--stdin'], { input }),
    }),
  };
}

export async function committedFiles(root: string, commit: string | null): Promise<Entries> {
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
  const folder = mkdtempSync(join(storeFolder(root), 'commit-'));
  try {
    const context = inRepository(root, { GIT_INDEX_FILE: join(folder, 'index'), ...(await missingIdentity(root)) });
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
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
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

async function listEntries(root: string, args: string[]): Promise<Entries> {
  const entries = splitNames(await git(inRepository(root), args)).map((line): [string, Entry] => {
    const tab = line.indexOf('\t');
    return [line.slice(tab + 1), { mode: line.slice(0, 6), id: /[0-9a-f]{40,}/.exec(line)?.[0] ?? '' }];
  });
  return new Map(entries);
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
