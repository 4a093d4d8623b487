import type { Loop } from '../../config/schema.ts';
import type { StartOptions } from '../../engine/start/options.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import { Refusal } from '../../model/refusal.ts';
import { localSupervisor } from '../../process/supervisor.ts';
import { type GitHub, unless } from './github.ts';
import { connectBeforeRun } from './issues.ts';
import { openPublisher } from './publisher.ts';
import { findRemote, preferredBase } from './remote.ts';
import { reviewNote } from './reviews.ts';
import { factsOf, lookUp } from './round.ts';
import { startAfresh, startAgain } from './starting-point.ts';

const MERGE_METHODS = {
  merge: 'allow_merge_commit',
  squash: 'allow_squash_merge',
  rebase: 'allow_rebase_merge',
} as const;

type RepositoryReply = Partial<Record<(typeof MERGE_METHODS)[keyof typeof MERGE_METHODS], boolean>> & {
  full_name: string;
  default_branch: string;
  archived: boolean;
  permissions?: { push: boolean };
};

/** What `land: pr` adds to a run. All that would keep it from its pull request is refused here, before any is spent. */
export async function preparePullRequest(
  { loop, folder, earlier, note, checkOnly, signal, trigger }: StartOptions,
  root: string,
): Promise<Pick<StartOptions, 'loop' | 'note' | 'publisher'>> {
  if ((loop.parallel ?? 1) > 1)
    throw new Refusal('usage', 'A pull request is worked on by one maker at a time. Do without `parallel`.');
  const remote = await findRemote(root);
  const found = await unless([404], connectBeforeRun(remote.repository, root, signal).get<RepositoryReply>(''));
  // An app's token is told of no permissions, or of none that it has, so only its push can tell.
  const isReadOnly = found?.permissions?.push === false && !process.env.GITHUB_ACTIONS;
  if (!found || found.archived || isReadOnly) {
    const advice = 'Use `land: branch`, and push that to a fork.';
    throw new Refusal('no-push', `Your \`gh\` login may not push to ${remote.repository.name}. ${advice}`);
  }
  // The repository may have been renamed since it was cloned.
  remote.repository.name = found.full_name;
  const github = connectBeforeRun(remote.repository, root, signal);
  const mergeMethods = Object.entries(MERGE_METHODS).flatMap(([method, key]) => (found[key] === false ? [] : [method]));
  const destination = { remote, defaultBranch: found.default_branch, mergeMethods };
  const start = { ...destination, loop, folder, oversight: { supervisor: localSupervisor(), signal } };
  const inCopy: Loop = { ...loop, worktree: true };

  const last = earlier?.state.pullRequests?.at(-1);
  if (!earlier || !last) {
    const base = (await preferredBase(remote)) ?? found.default_branch;
    const publisher = openPublisher(destination, startAfresh(start, base, trigger === 'schedule'));
    return { loop: inCopy, note, publisher };
  }
  const pull = await asItIsNow(github, last);
  const known = earlier.state.notes.map(({ text }) => text);
  const isUnderReview = pull.number !== undefined && pull.status !== 'merged' && !checkOnly;
  const comments = isUnderReview ? await reviewNote(github, pull.number as number, known) : undefined;
  const notes = [note, comments].filter(Boolean).join('\n\n') || undefined;
  const publisher = openPublisher(destination, startAgain(start, earlier.state, pull));
  return { loop: inCopy, note: notes, publisher };
}

async function asItIsNow(github: GitHub, last: PullRequest): Promise<PullRequest> {
  const reply = await lookUp(github, last);
  const pull = { ...last, ...(reply && factsOf(reply)), remark: undefined };
  if (pull.status === 'closed') {
    const advice = 'Reopen it and continue, or start a new run.';
    throw new Refusal('pull-request', `Pull request ${pull.number} was closed without being merged. ${advice}`);
  }
  if (pull.status === 'merged' && !pull.item)
    throw new Refusal('pull-request', `Pull request ${pull.number} is merged. Start a new run for more work.`);
  return pull;
}
