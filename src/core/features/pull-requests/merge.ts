import { changePull, pullOf } from '../../engine/end/work.ts';
import { listSome } from '../../model/format.ts';
import { switchCopy } from '../../workspace/landing/hooks.ts';
import { writeFiles } from '../../workspace/write.ts';
import { GitHubError } from './github.ts';
import { refresh } from './open.ts';
import { heldUp, type Round } from './round.ts';
import { pullRequestOn } from './starting-point.ts';
import { named } from './wait.ts';

/** After the checks: merges if that was asked for and is right, and otherwise says why not. */
export async function conclude(round: Round): Promise<void> {
  const { loop, record } = round.attempt.run;
  const { checks, base, status } = pullOf(record);
  if (status === 'merged') return;
  const old = named(checks, 'old');
  const unmerged = loop.merge ? ', and it is not merged' : '';
  let remark: string | undefined;
  if (old.length > 0) remark = `${listSome(old)} fails on ${base.branch} too, so that is not the maker's${unmerged}.`;
  else if (named(checks, 'passed').length === 0) remark = `No check ran, so it rests on the local proof${unmerged}.`;
  else if (loop.merge) remark = await merge(round);
  changePull(record, { remark });
}

/** Naming the commit makes GitHub refuse if the branch has moved since the checks. Gives the reason for a refusal. */
async function merge(round: Round): Promise<string | undefined> {
  const { attempt, github, mergeMethods } = round;
  const { record } = attempt.run;
  const { number, head } = pullOf(record);
  let refusal = 'The repository allows no way to merge.';
  for (const method of mergeMethods) {
    try {
      await github.retrying(async () => {
        await refresh(round);
        if (pullOf(record).status === 'merged') return;
        await github.send('PUT', `pulls/${number}/merge`, { sha: head.commit, merge_method: method });
      });
      changePull(record, { status: 'merged' });
      return undefined;
    } catch (error) {
      if (!(error instanceof GitHubError) || error.retryMs !== undefined) throw error;
      if (error.status === 409) throw heldUp(`Pull request ${number} changed after its checks, and is not merged.`);
      refusal = error.message;
    }
  }
  return `It is not merged. ${refusal}`;
}

/** The next item of a checklist gets a pull request of its own, from the base branch as the merge left it. */
export async function moveToBase({ attempt, remote, oversight }: Round): Promise<void> {
  const { run, files, baseline } = attempt;
  const { snapshots } = files;
  const merged = pullOf(run.record);
  const place = { snapshots, files: files.latest, oversight };
  const next = await pullRequestOn(remote, merged.base.branch, merged.branch, place);
  const theirs = await snapshots.compare(merged.head.tree, next.head.tree);
  const writes = [];
  for (const { path, after } of theirs) writes.push({ path, expected: await snapshots.capture(path), next: after });
  const { skipped } = await writeFiles(snapshots, writes);
  if (skipped.length > 0) throw heldUp(`The copy could not take in ${listSome(skipped.map(({ path }) => path))}.`);
  await switchCopy(snapshots.workTree, merged.branch, next.head.commit);
  await baseline.addUserEdits(theirs);
  await files.record('tools');
  run.record.append({ type: 'pull.changed', index: run.record.state.pullRequests?.length ?? 0, pull: next });
}
