import type { Decision } from '../../engine/decide.ts';
import { branchNameFor } from '../../engine/end/commit-message.ts';
import { commitToPull } from '../../engine/end/landing.ts';
import { changePull, pullOf } from '../../engine/end/work.ts';
import { type Attempt, baseOf, type Publisher, type Run } from '../../engine/run.ts';
import type { Finding } from '../../model/check.ts';
import { clip, listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { lastCheck } from '../../model/state.ts';
import { digest } from '../../proof/conditions/digest.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { classifier } from '../../proof/originals/classify.ts';
import { switchCopy } from '../../workspace/landing/hooks.ts';
import { connect } from './github.ts';
import { conclude, moveToBase } from './merge.ts';
import { openOrUpdate, pushCommits, refresh } from './open.ts';
import { type Destination, freeBranch, heldUp, type Round } from './round.ts';
import { passChecks } from './wait.ts';

/** Beyond `caps.ci`, for a transfer or a hook that is under way when it runs out. */
const OVERRUN_MS = 60 * 60_000;
const CI_FILE = /^\.github\/(workflows|actions)\//;

export function openPublisher(destination: Destination, start: Publisher['start']): Publisher {
  let failedCommit: string | undefined;

  async function advance(attempt: Attempt, decision: Decision | null): ReturnType<Publisher['advance']> {
    const { run } = attempt;
    const { state } = run.record;
    const pull = pullOf(run.record);
    const item = state.items.find(({ id }) => id === (pull.item ?? itemJustAccepted(run)));
    if (item?.status === 'parked') return { outcome: 'stopped', reason: 'items-parked' };
    // Nothing that rests on changed tests is pushed until a person has accepted them.
    const isItemDue = item?.status === 'accepted' && !state.items.some(({ held }) => held);
    if (decision?.outcome !== 'done' && !isItemDue) return undefined;
    // Review comments on an item's pull request are work on that item.
    if (item && state.info.owesTurn && state.turns.length === 0) return sendBack(attempt, [], []);

    const finding = await changedWorkflows(attempt);
    if (finding) {
      sendBack(attempt, [], [finding]);
      return item ? { outcome: 'blocked', reason: 'test-change', detail: finding.message } : 'decide-again';
    }
    const failures = await inRound(attempt, destination, (round) => publish(round, decision?.outcome === 'done', item));
    if (failures.length === 0) return item && decision?.outcome !== 'done' ? 'decide-again' : undefined;

    const { commit } = pullOf(run.record).head;
    const isIdle = commit === failedCommit && !state.turns.at(-1)?.maker?.question;
    failedCommit = commit;
    sendBack(attempt, failures, []);
    const names = listSome(failures.map(({ condition }) => condition.name));
    if (isIdle) throw heldUp(`${names} still fails, and the maker changed nothing.`);
    return 'decide-again';
  }

  return {
    start,
    begin,
    advance: (attempt, decision) =>
      advance(attempt, decision).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        return { outcome: 'stopped', reason: 'pull-request', detail: error.message };
      }),
  };
}

/** The copy's own repository shows the pull request's history, and none of the person's unpushed commits. */
async function begin({ run, files, site }: Attempt): Promise<void> {
  const { branch, head } = pullOf(run.record);
  await switchCopy(site.root, branch, head.commit);
  files.touch(await files.snapshots.changedPaths(head.tree, files.latest.tree));
}

/** With `merge`, an item is published as soon as it is accepted. */
function itemJustAccepted({ loop, record: { state } }: Run): string | undefined {
  const item = state.items.find(({ id }) => id === state.turns.at(-1)?.item);
  const isPublished = state.pullRequests?.some((pull) => pull.item === item?.id);
  return loop.merge && item?.status === 'accepted' && !isPublished ? item.id : undefined;
}

/** From the commit to the merge. Gives what failed on the way, if the maker can mend it. */
async function publish(round: Round, isLast: boolean, item?: { id: string; title: string }): Promise<Evaluated[]> {
  const { attempt, remote, oversight } = round;
  const { record, loop } = attempt.run;
  if (!pullOf(record).local) {
    const own = item && branchNameFor(item.title);
    const wanted = (loop.branch ? own?.replace(/^\w+\//, () => `${loop.branch}-`) : own) ?? pullOf(record).branch;
    changePull(record, { item: item?.id, branch: await freeBranch(remote, wanted, oversight) });
  }
  const { result, summary } = await commitToPull(attempt, item?.id);
  oversight.signal?.throwIfAborted();
  if (result === 'kept' || result === 'failed') throw heldUp(summary);
  const { head, base } = pullOf(record);
  if (head.commit === base.commit && isLast) return [];

  await refresh(round);
  const complaint = await pushCommits(round);
  if (complaint) return [complaint];
  await openOrUpdate(round);
  const failures = await whileWaiting(round, () => passChecks(round));
  if (failures.length > 0) return failures;
  await conclude(round);

  const { status, number, remark } = pullOf(record);
  if (isLast) return [];
  if (status !== 'merged')
    throw heldUp(`The next item builds on pull request ${number}. ${remark} Merge it, and continue.`);
  await moveToBase(round);
  return [];
}

/** None of it is working time. `caps.ci` bounds it instead. */
function inRound<T>(attempt: Attempt, destination: Destination, work: (round: Round) => Promise<T>): Promise<T> {
  const { control, caps, lock } = attempt.run;
  const { remote } = destination;
  const oversight = { supervisor: lock.reaper, signal: control.cancelled };
  const deadline = Date.now() + caps.ciMs;
  const github = connect(remote.repository, { ...oversight, cwd: remote.root, deadline });
  return control.idle(caps.ciMs + OVERRUN_MS, () => work({ ...destination, attempt, github, oversight, deadline }));
}

async function whileWaiting<T>({ attempt, deadline }: Round, wait: () => Promise<T>): Promise<T> {
  const { record } = attempt.run;
  const text = `Waiting for the checks of pull request ${pullOf(record).number}.`;
  record.append({ type: 'wait.started', why: 'checks', text, until: new Date(deadline).toISOString() });
  try {
    return await wait();
  } finally {
    record.append({ type: 'wait.ended' });
  }
}

/** Adds what stands in the way to the last check, which then no longer holds, so that the maker gets another turn. */
function sendBack({ run, site, best }: Attempt, failures: Evaluated[], findings: Finding[]): 'decide-again' {
  const { record, runFolder } = run;
  const { state } = record;
  const { conditions = [], findings: known = [], ...check } = lastCheck(state) ?? { ms: 0 };
  record.append({
    type: 'check.ended',
    turn: state.turns.at(-1)?.number ?? 0,
    ...check,
    holds: false,
    conditions: [...conditions, ...failures.map((each) => digest(each, site, runFolder))],
    findings: [...known, ...findings],
  });
  const item = state.items.find(({ id }) => id === pullOf(record).item);
  if (item) record.append({ type: 'item.changed', ...item, status: 'open' });
  // The local conditions held already, so by them a turn that mends a check would look like no progress.
  if (failures.length > 0) best.clear();
  return 'decide-again';
}

/** The workflows are what the pull request is measured with, and they run with the repository's secrets. */
async function changedWorkflows(attempt: Attempt): Promise<Finding | undefined> {
  const { snapshots, latest } = attempt.files;
  const roleOf = classifier(baseOf(attempt), { roles: new Map(), tests: [], scriptText: '' });
  const all = await snapshots.compare(attempt.baseline.tree, latest.tree);
  const changes = all.filter(({ path }) => CI_FILE.test(path) && roleOf(path) !== 'editable');
  if (changes.length === 0) return undefined;
  const paths = changes.map(({ path }) => path);
  const originals = await snapshots.overlay(latest.tree, new Map(changes.map(({ path, before }) => [path, before])));
  return {
    kind: 'test-change',
    blocks: true,
    message: `The work changes what the pull request is checked with: ${listSome(paths)}.`,
    paths,
    patch: clip((await snapshots.patch(originals, latest.tree)).text, 4000),
    versions: { originals, makers: latest.tree },
  };
}
