import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../../model/format.ts';
import { GitError, git, gitLine } from '../git.ts';
import { readHead } from '../head.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import { gitFolderOf, inRepository } from '../repository.ts';
import type { Entries, Entry } from '../snapshots.ts';
import type { Obstacle } from './apply.ts';
import { committedFiles, type Draft, repositoryBlobs, stage, stagedFiles, writeCommits } from './history.ts';
import { mergeNeighbours } from './lines.ts';
import type { Separated } from './separate.ts';

interface Work extends Separated {
  root: string;
  /** The files of the commit that the run began on. */
  started: Entries;
  /** The maker worked in the root, so its own commits are in HEAD, and the files on disk have the last word. */
  inPlace: boolean;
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
export async function commitOnHead(work: Work): Promise<{ commits: number } | Obstacle> {
  const { root } = work;
  const context = inRepository(root);
  const gitFolder = await gitFolderOf(root);
  const unfinished = Object.entries(UNFINISHED).find(([file]) => existsSync(join(gitFolder, file)));
  if (unfinished) return { obstacle: `a ${unfinished[1]} is in progress` };

  const head = await readHead(root);
  const committed = await committedFiles(root, head);
  const drafts = await replay(work, committed);
  if ('obstacle' in drafts) return drafts;
  const tip = await writeCommits(root, head, drafts);
  if (!tip || tip === head) return { commits: 0 };
  const index = await carryIndex(root, committed, new Map(drafts.flatMap(({ entries }) => [...entries])));
  if ('obstacle' in index) return index;

  let isStaged = false;
  try {
    await stage(context, index.after);
    isStaged = true;
    await git(context, ['update-ref', '-m', 'donewhen: land', 'HEAD', tip, head ?? '']);
    return { commits: drafts.length };
  } catch (error) {
    if (isStaged) await stage(context, index.before);
    if (error instanceof GitError) return { obstacle: error.message.replace(/\.?\n.*/s, '') };
    throw error;
  }
}

async function replay({ root, patches, started, inPlace }: Work, committed: Entries): Promise<Draft[] | Obstacle> {
  const files = new Map(committed);
  const lastChange = new Map(patches.flatMap(({ changes }) => changes.map((change) => [change.path, change])));
  const conflicts = new Set<string>();
  const drafts: Draft[] = [];
  for (const { message, changes } of patches) {
    const entries: Entries = new Map();
    for (const change of changes) {
      const { path, before, after } = change;
      // HEAD has some of this file's changes already, and there is no telling which steps they came from.
      const partlyCommitted = inPlace && !sameEntry(committed.get(path), started.get(path));
      if (partlyCommitted && change !== lastChange.get(path)) continue;
      const versions = {
        base: partlyCommitted ? (started.get(path) ?? null) : before,
        ours: files.get(path) ?? null,
        theirs: after,
      };
      const merged = await mergeEntries(repositoryBlobs(root), versions);
      const next = merged === 'conflict' && partlyCommitted ? after : merged;
      if (next === 'conflict') conflicts.add(path);
      else if (!sameEntry(next, versions.ours)) entries.set(path, next);
    }
    for (const [path, entry] of entries) files.set(path, entry);
    if (entries.size > 0) drafts.push({ message, entries });
  }
  if (conflicts.size === 0) return drafts;
  return { obstacle: `it overlaps your own work in ${listSome([...conflicts])}` };
}

/** What was staged in a file stays staged, on top of the new commits. */
async function carryIndex(root: string, committed: Entries, landed: Entries) {
  const staged = await stagedFiles(root);
  const isNoWork = await holdsNothingNew(root, committed);
  const index = { before: new Map() as Entries, after: new Map() as Entries };
  for (const [path, theirs] of landed) {
    const ours = staged.get(path) ?? null;
    const base = committed.get(path) ?? null;
    const versions = { base, ours: !base && isNoWork(ours) ? null : ours, theirs };
    const merged = await mergeEntries(repositoryBlobs(root), versions, mergeNeighbours);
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
