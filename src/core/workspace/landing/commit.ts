import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../../model/format.ts';
import { GitError, git, gitLine } from '../git.ts';
import { readHead } from '../head.ts';
import { mergeNeighbours } from '../lines.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import { gitFolderOf, inRepository } from '../repository.ts';
import type { Entries, Entry } from '../snapshots.ts';
import type { Obstacle } from './apply.ts';
import { committedFiles, repositoryBlobs, SigningFailed, stage, stagedFiles, writeCommit } from './history.ts';
import type { Separated } from './separate.ts';
import type { Oversight } from './unattended.ts';

interface Work extends Separated {
  root: string;
  message: string;
  /** The files of the commit that the run began on. */
  started: Entries;
  /** The maker worked in the root, so its own commits are in HEAD, and the files on disk have the last word. */
  inPlace: boolean;
  signing?: Oversight;
}

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  BISECT_LOG: 'bisection',
};

/** Commits on the current branch, wherever that is by now, and brings the index along for those files alone. */
export async function commitOnHead(work: Work): Promise<{ hasCommitted: boolean } | Obstacle> {
  const { root, message } = work;
  const context = inRepository(root);
  const gitFolder = await gitFolderOf(root);
  const unfinished = Object.entries(UNFINISHED).find(([file]) => existsSync(join(gitFolder, file)));
  if (unfinished) return { obstacle: `a ${unfinished[1]} is in progress` };

  const head = await readHead(root);
  const committed = await committedFiles(root, head);
  const entries = await rebase(work, committed);
  if ('obstacle' in entries) return entries;
  if (entries.size === 0) return { hasCommitted: false };
  const tip = await writeCommit(root, head, message, entries, work.signing).catch((error) => {
    if (error instanceof SigningFailed) return { obstacle: error.message };
    throw error;
  });
  if (typeof tip !== 'string') return tip;
  const index = await carryIndex(root, committed, entries);
  if ('obstacle' in index) return index;

  let isStaged = false;
  try {
    await stage(context, index.after);
    isStaged = true;
    await git(context, ['update-ref', '-m', 'donewhen: land', 'HEAD', tip, head ?? '']);
    return { hasCommitted: true };
  } catch (error) {
    if (isStaged) await stage(context, index.before);
    if (error instanceof GitError) return { obstacle: error.message.replace(/\.?\n.*/s, '') };
    throw error;
  }
}

/** The entries that bring the work into `committed`, which may have moved on since the run began. */
async function rebase({ root, changes, started, inPlace }: Work, committed: Entries): Promise<Entries | Obstacle> {
  const entries: Entries = new Map();
  const conflicts: string[] = [];
  const blobs = repositoryBlobs(root);
  for (const { path, before, after } of changes) {
    const ours = committed.get(path) ?? null;
    const isPartlyCommitted = inPlace && !sameEntry(ours, started.get(path));
    const base = isPartlyCommitted ? (started.get(path) ?? null) : before;
    const merged = await mergeEntries(blobs, { base, ours, theirs: after });
    const next = merged === 'conflict' && isPartlyCommitted ? after : merged;
    if (next === 'conflict') conflicts.push(path);
    else if (!sameEntry(next, ours)) entries.set(path, next);
  }
  return conflicts.length === 0 ? entries : { obstacle: `it overlaps your own work in ${listSome(conflicts)}` };
}

/** What was staged in a file stays staged, on top of the new commit. */
async function carryIndex(root: string, committed: Entries, landed: Entries) {
  const staged = await stagedFiles(root);
  const blobs = repositoryBlobs(root);
  const isNoWork = await holdsNothingNew(root, committed);
  const index = { before: new Map() as Entries, after: new Map() as Entries };
  for (const [path, theirs] of landed) {
    const ours = staged.get(path) ?? null;
    const base = committed.get(path) ?? null;
    const versions = { base, ours: !base && isNoWork(ours) ? null : ours, theirs };
    const merged = await mergeEntries(blobs, versions, mergeNeighbours);
    if (merged === 'conflict') return { obstacle: `it overlaps what is staged in ${path}` };
    index.before.set(path, ours);
    index.after.set(path, merged);
  }
  return index;
}

/** `git mv` stages what is committed under another name, and `git add -N` stages nothing at all. */
async function holdsNothingNew(root: string, committed: Entries): Promise<(entry: Entry | null) => boolean> {
  const empty = await gitLine(inRepository(root), ['hash-object', '--stdin']);
  const ids = new Set([empty, ...[...committed.values()].map((entry) => entry?.id)]);
  return (entry) => ids.has(entry?.id);
}
