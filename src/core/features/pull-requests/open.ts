import { join } from 'node:path';
import { messageFor, runLaterHook } from '../../engine/end/commit-hooks.ts';
import { changePull, pullOf } from '../../engine/end/work.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { switchCopy } from '../../workspace/landing/hooks.ts';
import { readRepository } from '../../workspace/repository.ts';
import { describe } from './body.ts';
import { GitHubError } from './github.ts';
import { listBranches, push } from './remote.ts';
import { factsOf, heldUp, lookUp, type PullReply, type Round } from './round.ts';

/** Pushes what has not been pushed. Gives the complaint of the `pre-push` hook, if that stands in the way. */
export async function pushCommits(round: Round): Promise<Evaluated | undefined> {
  const { attempt, remote, oversight, defaultBranch } = round;
  const { record } = attempt.run;
  const { branch, head, pushed, base } = pullOf(record);
  if (pushed?.commit === head.commit) return undefined;
  if (branch === defaultBranch || branch === base.branch) throw heldUp(`Donewhen never pushes to ${branch}.`);
  await refuseOthersPushes(round);

  await switchCopy(attempt.site.root, branch, head.commit);
  const ref = `refs/heads/${branch}`;
  const input = `${ref} ${head.commit} ${ref} ${pushed?.commit ?? '0'.repeat(head.commit.length)}\n`;
  // The hook runs in the copy, on the work. That has no remote, and Git LFS keeps its files with the person's repository.
  const storage = join((await readRepository(remote.root))?.commonFolder ?? '', 'lfs');
  const options = ['-c', `remote.${remote.name}.url=${remote.url}`, '-c', `lfs.storage=${storage}`];
  const complaint = await runLaterHook(attempt, 'pre-push', { args: [remote.name, remote.url], input, options });
  oversight.signal?.throwIfAborted();
  if (complaint) return complaint;

  await push(remote, head.commit, branch, oversight);
  changePull(record, { pushed: head, checks: [] });
  return undefined;
}

export async function refuseOthersPushes({ attempt, remote, oversight }: Round): Promise<void> {
  const { branch, head, pushed } = pullOf(attempt.run.record);
  const tip = (await listBranches(remote, branch, oversight)).get(branch);
  if (tip === undefined || tip === pushed?.commit || tip === head.commit) return;
  throw heldUp(`Someone else has pushed to ${branch}.${pushed ? ' Continue to go on from their commit.' : ''}`);
}

/** Opens the pull request as a draft or, if there is one, brings its description up to date. */
export async function openOrUpdate({ attempt, github }: Round): Promise<void> {
  const { record } = attempt.run;
  const pull = pullOf(record);
  const reply = await github.retrying(async () => {
    const found = await lookUp(github, pull);
    const body = await describe(attempt, pull, github.repository.name, found?.body);
    if (found) return body === found.body ? found : github.send<PullReply>('PATCH', `pulls/${found.number}`, { body });

    const [title] = messageFor(attempt, pull.item).split('\n');
    const create = (draft: boolean) =>
      github.send<PullReply>('POST', 'pulls', { title, body, head: pull.branch, base: pull.base.branch, draft });
    return create(true).catch((error) => {
      // Some plans have no drafts in a private repository.
      if (error instanceof GitHubError && error.status === 422 && /draft/i.test(error.message)) return create(false);
      throw error;
    });
  });
  changePull(record, factsOf(reply));
}

/** Reads the pull request again, if there is one, and ends the run if somebody has closed it. */
export async function refresh({ attempt, github }: Round): Promise<PullReply | undefined> {
  const { record } = attempt.run;
  const reply = await lookUp(github, pullOf(record));
  if (!reply) return undefined;
  changePull(record, factsOf(reply));
  const { status, head } = pullOf(record);
  if (status === 'closed') throw heldUp(`Pull request ${reply.number} was closed without being merged.`);
  if (status === 'merged' && reply.head.sha !== head.commit)
    throw heldUp(`Pull request ${reply.number} was merged with another commit than the one that is proven.`);
  return reply;
}
