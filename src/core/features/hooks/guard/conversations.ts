import { join } from 'node:path';
import { readJson, writeJson } from '../../../store/files.ts';
import { waitForLock } from '../../../store/lock.ts';
import { treeFolder } from '../../../store/paths.ts';
import { openSnapshots, type Snapshots } from '../../../workspace/snapshots.ts';
import { markShared } from './guarded-folders.ts';

/** One conversation since the person last wrote to it. */
export interface GuardedConversation {
  /** The files at their last message, and at the earliest one whose work has had no verdict. */
  atMessage: string;
  since: string;
  /** What was ignored at that earliest message. */
  ignored: string[];
  /** The agent has not stopped since. An interrupted one never does, so its changes wait for the next stop. */
  isOpen: boolean;
  activeAt: number;
  /** The run that has sent it back. */
  runId?: string;
  /** Once another conversation is at work in the same folder: the paths that changed while this one's tools ran. */
  paths?: string[];
  beforeTool?: string;
}

export type Conversations = Record<string, GuardedConversation>;

/** Snapshots that belong to no run are kept for a day. */
const FORGOTTEN_AFTER_MS = 24 * 3600_000;
const AT_WORK_MS = 30 * 60_000;
const PATIENCE_MS = 120_000;

export function readConversations(root: string): Conversations {
  const all = readJson<Conversations>(fileOf(root)) ?? {};
  return Object.fromEntries(
    Object.entries(all).filter(([, { activeAt }]) => Date.now() - activeAt < FORGOTTEN_AFTER_MS),
  );
}

/** Lets one hook at a time change the root's conversations, and take snapshots through the index that they share. */
export async function withConversations<T>(
  root: string,
  work: (all: Conversations, snapshots: Snapshots) => Promise<T>,
): Promise<T> {
  const workTree = fileOf(root);
  const held = await waitForLock(root, { workTree, runId: null }, PATIENCE_MS, () => true);
  if (!('release' in held)) throw new Error('another conversation kept the folder busy');
  using _lock = held;
  await using snapshots = await openSnapshots({ root, runId: null, onlyToCompare: true, indexOf: workTree });
  const all = readConversations(root);
  const result = await work(all, snapshots);
  writeJson(workTree, all);
  markShared(
    root,
    Object.values(all).some(({ paths, isOpen }) => paths && isOpen),
  );
  return result;
}

export async function beginStretch(all: Conversations, id: string, snapshots: Snapshots): Promise<void> {
  const { tree, ignored } = await snapshots.take();
  const earlier = all[id];
  const carried = earlier?.isOpen ? earlier : undefined;
  const own: GuardedConversation = {
    atMessage: tree,
    since: carried?.since ?? tree,
    ignored: carried?.ignored ?? ignored,
    isOpen: true,
    activeAt: Date.now(),
    paths: carried?.paths,
  };
  for (const other of Object.values(all)) {
    if (other === earlier || !other.isOpen || Date.now() - other.activeAt > AT_WORK_MS) continue;
    other.paths ??= await snapshots.changedPaths(other.since, tree);
    own.paths ??= await snapshots.changedPaths(own.since, tree);
  }
  all[id] = own;
}

export async function noteToolUse(own: GuardedConversation, hasEnded: boolean, snapshots: Snapshots): Promise<void> {
  const { tree } = await snapshots.take();
  const changed = hasEnded && own.beforeTool ? await snapshots.changedPaths(own.beforeTool, tree) : [];
  Object.assign(own, {
    paths: [...new Set([...(own.paths ?? []), ...changed])],
    beforeTool: tree,
    activeAt: Date.now(),
  });
}

/**
 * The tree that a stopping agent's changes are judged against, or nothing if it has changed no file since the last
 * message. What another conversation changed is not this one's. What nobody is known to have changed is.
 */
export async function baseOfChanges(
  all: Conversations,
  own: GuardedConversation,
  snapshots: Snapshots,
): Promise<string | undefined> {
  const { tree } = await snapshots.take();
  const others = new Set(own.paths ? Object.values(all).flatMap(({ paths = [] }) => paths) : []).difference(
    new Set(own.paths),
  );
  if ((await snapshots.changedPaths(own.atMessage, tree)).every((path) => others.has(path))) return undefined;
  const theirs = (await snapshots.compare(own.since, tree)).filter(({ path }) => others.has(path));
  return snapshots.overlay(own.since, new Map(theirs.map(({ path, after }) => [path, after])));
}

function fileOf(root: string): string {
  return join(treeFolder(root), 'conversations.json');
}
