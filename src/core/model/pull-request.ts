import { tally } from './tally.ts';

/** The issue that a run's goal came from. */
export interface Issue {
  /** `owner/name`. */
  repository: string;
  number: number;
  title: string;
}

/** A commit of the person's repository, and the snapshot that has its files. */
export interface Revision {
  commit: string;
  tree: string;
}

export interface RemoteCheck {
  name: string;
  /** `old`: it fails on the base branch too. `halted`: it was cancelled, or waits for somebody's approval. */
  status: 'pending' | 'passed' | 'failed' | 'old' | 'skipped' | 'halted';
}

/** A pull request, from before its first commit. A run that continues takes it over, so there is never a second. */
export interface PullRequest {
  /** The branch that it is to be merged into, and the commit of it that the work began on. */
  base: Revision & { branch: string };
  branch: string;
  /** The branch of the person's repository that has its commits, once it has any. */
  local?: string;
  /** Its latest commit, or else the base's. */
  head: Revision;
  pushed?: Revision;
  status: 'unopened' | 'draft' | 'ready' | 'merged' | 'closed';
  number?: number;
  url?: string;
  /** The checklist item that it is for, where each has its own. */
  item?: string;
  checks: RemoteCheck[];
  /** Why it was not merged, or what else its checks leave unsaid. */
  remark?: string;
  /** What earlier runs found and spent, for its description. */
  earlier?: { fixed: string[]; costUsd: number };
}

export const CHECK_WORDS: Record<RemoteCheck['status'], string> = {
  pending: 'running',
  passed: 'passed',
  failed: 'failed',
  old: 'failed on the base too',
  skipped: 'skipped',
  halted: 'did not finish',
};

const STATUS_WORDS = {
  unopened: 'not opened',
  draft: 'a draft',
  ready: 'ready for review',
  merged: 'merged',
  closed: 'closed',
};

/** Those that GitHub knows of. */
export function openedPullRequests({ pullRequests = [] }: { pullRequests?: PullRequest[] }): PullRequest[] {
  return pullRequests.filter(({ number }) => number !== undefined);
}

/** `2 passed, 1 running`. */
export function describeChecks(checks: RemoteCheck[]): string {
  const counts = [...tally(checks.map(({ status }) => CHECK_WORDS[status]))];
  return counts.map(([word, count]) => `${count} ${word}`).join(', ') || 'no checks';
}

/** `a draft, 2 passed, 1 running`. */
export function summarizePull({ status, checks }: Pick<PullRequest, 'status' | 'checks'>): string {
  return checks.length > 0 ? `${STATUS_WORDS[status]}, ${describeChecks(checks)}` : STATUS_WORDS[status];
}

/** Where the work of a pull request is, in a sentence or two. Empty if it has none yet. */
export function describePullRequest({ status, number, url, local, remark }: PullRequest): string {
  if (status === 'unopened') return local ? `The work is on the local branch ${local}.` : '';
  const kept = status !== 'merged' && local && `Its commits are on the local branch ${local}.`;
  return [`Pull request ${number} is ${STATUS_WORDS[status]} (${url}).`, remark, kept].filter(Boolean).join(' ');
}
