import type { Attempt } from '../../engine/run.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import { Refusal } from '../../model/refusal.ts';
import { branchTip } from '../../workspace/landing/history.ts';
import type { Oversight } from '../../workspace/landing/unattended.ts';
import type { GitHub } from './github.ts';
import { listBranches, type Remote } from './remote.ts';

/** Where a run's pull requests go, as it was found before the run began. */
export interface Destination {
  remote: Remote;
  defaultBranch: string;
  /** Those that the repository allows, best first. */
  mergeMethods: string[];
}

/** One round of publishing: from proven work to the result of its checks. */
export interface Round extends Destination {
  attempt: Attempt;
  github: GitHub;
  oversight: Oversight;
  /** By the wall clock. */
  deadline: number;
}

/** As GitHub describes a pull request. */
export interface PullReply {
  number: number;
  node_id: string;
  html_url: string;
  state: 'open' | 'closed';
  draft?: boolean;
  merged_at: string | null;
  /** `null` while GitHub works it out. */
  mergeable?: boolean | null;
  body: string | null;
  head: { sha: string };
}

export function factsOf({ number, html_url, state, draft, merged_at }: PullReply) {
  const ended = merged_at ? 'merged' : 'closed';
  const status: PullRequest['status'] = state === 'closed' ? ended : draft ? 'draft' : 'ready';
  return { number, url: html_url, status };
}

/** The pull request of this branch, also if it was opened by a runner that was killed before it could note that. */
export async function lookUp(github: GitHub, { number, branch, head, pushed }: PullRequest) {
  if (number !== undefined) return github.get<PullReply>(`pulls/${number}`);
  if (!pushed) return undefined;
  const [owner] = github.repository.name.split('/');
  const found = await github.list<PullReply>(`pulls?state=all&head=${encodeURIComponent(`${owner}:${branch}`)}`);
  // An old one may have had a branch of the same name.
  return found.find((each) => each.state === 'open' || [head.commit, pushed.commit].includes(each.head.sha));
}

/** `wanted`, or the same with a number, so that no branch here or on the remote has it yet. */
export async function freeBranch(remote: Remote, wanted: string, oversight: Oversight): Promise<string> {
  const taken = await listBranches(remote, `${wanted}*`, oversight);
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}-${copy}`;
    if (!taken.has(name) && !(await branchTip(remote.root, name))) return name;
  }
}

/** What ends a run whose work is proven and whose pull request cannot go on. */
export function heldUp(why: string): Refusal {
  return new Refusal('pull-request', why);
}
