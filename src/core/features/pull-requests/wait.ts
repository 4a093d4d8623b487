import { setTimeout as sleep } from 'node:timers/promises';
import { isCollection, parseDocument } from 'yaml';
import { changePull, pullOf } from '../../engine/end/work.ts';
import { formatDuration, listSome } from '../../model/format.ts';
import type { RemoteCheck } from '../../model/pull-request.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { type CheckOfCommit, makersFailures, readChecks } from './checks.ts';
import { refresh, refuseOthersPushes } from './open.ts';
import { heldUp, type Round } from './round.ts';

const READY = `mutation Ready($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
}`;

/** As shares of `caps.ci`: with an hour, GitHub is asked every 15 seconds, and checks get two minutes to appear. */
const POLLS = 240;
const GRACES = 30;
const LONGEST_POLL_MS = 30_000;

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const FILTER = /^(paths|branches)(-ignore)?$/;

/** Waits for the checks, and marks the pull request ready if they pass. Gives the failures that are the maker's. */
export async function passChecks(round: Round): Promise<Evaluated[]> {
  const { attempt, github } = round;
  const { record } = attempt.run;
  for (;;) {
    const failures = await judge(round, await settledChecks(round));
    if (failures.length > 0 || pullOf(record).status !== 'draft') return failures;
    // Some checks skip a draft, and start only now.
    await github.graphql(READY, { id: (await refresh(round))?.node_id });
    changePull(record, { status: 'ready' });
  }
}

/** The checks, once none is running and they have stayed the same for a while, since each appears in its own time. */
async function settledChecks(round: Round): Promise<CheckOfCommit[]> {
  const { attempt, github, deadline, oversight } = round;
  const { record, caps } = attempt.run;
  const pollMs = Math.min(caps.ciMs / POLLS, LONGEST_POLL_MS);
  const graceEnd = Date.now() + pollMs * (POLLS / GRACES);
  let expectsChecks: boolean | undefined;

  for (let previous = ''; ; await sleep(pollMs, undefined, { signal: oversight.signal })) {
    const isLate = Date.now() > deadline;
    const isGraceOver = Date.now() > graceEnd;
    const reply = await refresh(round);
    const { head, status, base, number } = pullOf(record);
    // For a moment after a push, GitHub still describes the commit before it.
    const isCurrent = reply?.head.sha === head.commit;
    if (!isCurrent) await refuseOthersPushes(round);
    if (isCurrent && reply.mergeable === false && status !== 'merged')
      throw heldUp(
        `Pull request ${number} conflicts with ${base.branch}, which has moved. Resolve that on its branch, and continue.`,
      );

    const checks = await readChecks(github, head.commit);
    changePull(record, { checks: checks.map(({ name, status }) => ({ name, status })) });
    const running = named(checks, 'pending');
    const seen = JSON.stringify(checks);
    const hasFailed = named(checks, 'failed').length > 0;
    const mayGetMore = !hasFailed && (checks.length === 0 || named(checks, 'skipped').length > 0);
    if (checks.length === 0 && status !== 'draft') expectsChecks ??= await hasChecks(round);
    const isMissing = checks.length === 0 && expectsChecks;
    const isSettled = running.length === 0 && seen === previous && (!mayGetMore || isGraceOver) && !isMissing;
    if (status === 'merged' || (isCurrent && isSettled) || (isLate && hasFailed)) return checks;

    const bound = formatDuration(caps.ciMs);
    if (isLate && running.length > 0)
      throw heldUp(`After ${bound}, these checks have not ended: ${listSome(running)}.`);
    if (isLate && (isMissing || !isCurrent))
      throw heldUp(`After ${bound}, no check has started on pull request ${number}.`);
    previous = seen;
  }
}

async function judge({ attempt, github }: Round, checks: CheckOfCommit[]): Promise<Evaluated[]> {
  const { record } = attempt.run;
  const { base, status } = pullOf(record);
  if (status === 'merged') return [];
  const failed = checks.filter((check) => check.status === 'failed');
  const makers = failed.length > 0 ? await makersFailures(attempt, github, failed, base.commit) : new Map();
  const judged = checks.map((check): RemoteCheck => {
    const isOld = check.status === 'failed' && !makers.has(check);
    return { name: check.name, status: isOld ? 'old' : check.status };
  });
  changePull(record, { checks: judged });
  if (makers.size > 0) return [...makers.values()];
  const unfinished = [...named(checks, 'halted'), ...named(checks, 'pending')];
  if (unfinished.length === 0) return [];
  throw heldUp(
    `These checks did not finish, or wait for approval: ${listSome(unfinished)}. Run them again, and continue.`,
  );
}

/** Whether a pull request here is meant to get checks: a workflow says so, or another service checked the base. */
async function hasChecks({ attempt, github }: Round): Promise<boolean> {
  const { snapshots, latest } = attempt.files;
  for (const [path, entry] of await snapshots.entries(latest.tree, ['.github/workflows'])) {
    if (WORKFLOW.test(path) && runsOnEveryPull(`${await snapshots.read(entry)}`)) return true;
  }
  const onBase = await readChecks(github, pullOf(attempt.run.record).base.commit);
  return onBase.some(({ job, status }) => job === undefined && (status === 'passed' || status === 'failed'));
}

/** One with a filter, such as `paths`, may rightly never start. If it does start, it is waited for like any other. */
function runsOnEveryPull(workflow: string): boolean {
  const events = parseDocument(workflow).get('on');
  const on: unknown = isCollection(events) ? events.toJSON() : events;
  if (typeof on === 'string' || Array.isArray(on)) return [on].flat().includes('pull_request');
  const filters = Object(on).pull_request;
  return filters !== undefined && !Object.keys(filters ?? {}).some((key) => FILTER.test(key));
}

export function named(checks: RemoteCheck[], status: RemoteCheck['status']): string[] {
  return checks.filter((check) => check.status === status).map(({ name }) => name);
}
