import { isUnmet } from '../../model/check.ts';
import { Refusal } from '../../model/refusal.ts';
import { returnsToUser } from '../../model/state.ts';
import { pathInRoot } from '../../process/paths.ts';
import { digest } from '../../proof/conditions/digest.ts';
import { type Evaluated, folderOf } from '../../proof/conditions/kind.ts';
import { relativeToBase } from '../../proof/old-failures.ts';
import { roleByName } from '../../proof/originals/roles.ts';
import { isOpposed, type Proof, passes, prove } from '../../proof/prove.ts';
import { unweighed } from '../../proof/rules/special-casing.ts';
import { takeInUserEdits } from '../attempt/user-edits.ts';
import { runCommitHooks } from '../end/commit-hooks.ts';
import { landsInUserFiles } from '../end/landing.ts';
import { findLeakedSecrets } from '../end/secrets.ts';
import { type Attempt, baseOf } from '../run.ts';
import type { Checked, Demands } from './checked.ts';
import { checkerFor } from './checker.ts';
import { type EarlyReview, earlyReview } from './early-review.ts';
import { narrowingFor } from './failing-first.ts';
import { proveGoal, reviewGoal, settleTestChanges } from './goal.ts';
import { checkLive, checkOptions, FilesMoved, type LiveCheck } from './live.ts';
import { observerFor } from './observer.ts';

/** How often a check starts over because files changed under it, and how often a worktree merges the person's edits. */
const MOST_ROUNDS = 6;
const MOST_MERGES = 2;

export async function recordCheck(attempt: Attempt, turn: number, check: () => Promise<Checked>): Promise<Checked> {
  const { record, control, runFolder } = attempt.run;
  const started = control.workMs();
  record.append({ type: 'check.started', turn });
  const checked = await check();
  const { holds, findings, tree, requirements, isAcceptable } = checked;
  const conditions = checked.evaluated.map((each) => digest(each, attempt.site, runFolder));
  record.append({
    type: 'check.ended',
    turn,
    holds,
    tree,
    conditions,
    findings,
    requirements,
    isAcceptable,
    ms: control.workMs() - started,
  });
  return checked;
}

/**
 * The commands; if they pass, the proof; if that holds, the checker. A pass must be true of the files as they are at the
 * end, so whenever those have changed meanwhile it starts over.
 */
export async function proveFiles(attempt: Attempt, turn: number, demands: Demands): Promise<Checked> {
  const early = earlyReview(attempt, { turn, item: demands.item }, (live) => proveLive(live, demands, turn));
  return proveUntilSettled(attempt, turn, demands, early).finally(early.end);
}

async function proveUntilSettled(
  attempt: Attempt,
  turn: number,
  demands: Demands,
  early: EarlyReview,
): Promise<Checked> {
  const { run, files } = attempt;
  const options = checkOptions(run, turn);
  const checker = checkerFor(attempt, turn, demands.item);
  let reviewed: Proof | undefined;

  for (let round = 1; ; round++) {
    try {
      const live = await checkLive(attempt, demands.conditions, options, narrowingFor(run, turn, demands), early.start);
      const { comparison, weighed: found } = await proveLive(live, demands, turn);
      const complaints = isOpposed(found.toReview) ? [] : await objectionsToCommit(attempt, turn);
      const refused = { ...found.proof, evaluated: [...found.proof.evaluated, ...complaints] };
      const weighed = complaints.length > 0 ? { proof: refused, toReview: refused } : found;
      const isReviewed = checker !== null && !isOpposed(weighed.toReview);
      // The checker is paid for one opinion a check.
      if (isReviewed)
        reviewed ??= await reviewGoal(
          run,
          comparison,
          weighed,
          checker,
          await early.opinionOn({ comparison, weighed }),
        );
      const proof = settleTestChanges(weighed, (isReviewed && reviewed) || weighed.toReview, run);
      if (passes(proof)) await requireUnmoved(attempt, round);
      const evaluated = live.results.map(
        (each) => proof.evaluated.find(({ condition }) => condition === each.condition) ?? each,
      );
      return {
        ...proof,
        evaluated: [...evaluated, ...complaints],
        holds: passes(proof),
        isAcceptable: (!passes(proof) && complaints.length === 0 && isAcceptable(live, evaluated)) || undefined,
        tree: files.latest.tree,
        isEdited: await editedFiles(attempt),
      };
    } catch (error) {
      if (!(error instanceof FilesMoved)) throw error;
      if (round === MOST_ROUNDS)
        throw new Refusal('moving-files', `The check could not be finished: ${error.message} keeps changing.`);
      await files.record('tools');
    }
  }
}

async function proveLive(live: LiveCheck, { isRequired, item }: Demands, turn: number) {
  const { attempt, candidate, options } = live;
  const base = baseOf(attempt);
  const comparison = { base, candidate, observer: observerFor(live) };
  // An `unbroken` with only old failures holds, and has to earn that like any other pass.
  const holds = async ({ condition }: Evaluated) =>
    (await relativeToBase(comparison).observe(candidate.tree, [condition]))[0]?.status === 'holds';
  const required: Evaluated[] = [];
  for (const result of live.results) {
    if (!isRequired || (await holds(result)) || (await isRequired(result, comparison))) required.push(result);
  }
  const conditions = required.map(({ condition }) => condition);
  const unmetIn = async (check: LiveCheck) => {
    const observer = relativeToBase({ ...comparison, observer: observerFor(check) });
    return (await observer.observe(check.candidate.tree, conditions)).filter(isUnmet);
  };
  if (live.moved.length > 0 && (await unmetIn(live)).every(({ doubt }) => doubt)) throw new FilesMoved(live.moved);

  const proof = await prove(base, candidate, conditions, comparison.observer);
  if (!attempt.agents.checker) proof.findings = proof.findings.map(unweighed);
  const weighed = await proveGoal(attempt.run, comparison, proof, { turn, item });
  // A failure that turned out to be a flake says no more about the files as they are now than a pass would.
  if (live.moved.length > 0 && !isOpposed(weighed.toReview)) throw new FilesMoved(live.moved);
  if (!live.hasSwapped) return { comparison, weighed };
  // The real tree runs last, so that no build output is left from another one.
  const again = await checkLive(attempt, conditions, options);
  if (isOpposed(weighed.toReview)) return { comparison, weighed };
  const broken = (await unmetIn(again)).map(({ condition }) => `the result of ${condition.name}`);
  if (again.moved.length + broken.length > 0) throw new FilesMoved([...again.moved, ...broken]);
  return { comparison, weighed };
}

async function objectionsToCommit(attempt: Attempt, turn: number): Promise<Evaluated[]> {
  return [...(await runCommitHooks(attempt, turn)), ...(await findLeakedSecrets(attempt))];
}

/** Whether the conditions would hold if the person made the work their own. That gives a `regression` no new test. */
function isAcceptable({ results }: LiveCheck, proven: Evaluated[]): boolean {
  return proven.every(({ condition, status }, at) => {
    const passed = results[at]?.status === 'holds' && condition.kind !== 'regression';
    return status === 'holds' || passed || condition.kind === 'signal';
  });
}

/** Other trees and a review take a while. Work in a copy is also about to be merged with what the person did meanwhile. */
async function requireUnmoved(attempt: Attempt, round: number): Promise<void> {
  const { record, loop } = attempt.run;
  const { changes, edits } = await attempt.files.record('tools');
  if (changes.length + edits.length > 0) throw new FilesMoved([...changes, ...edits].map(({ path }) => path));
  const willMerge = returnsToUser(record.state) || (landsInUserFiles(loop) && round <= MOST_MERGES);
  if (willMerge && (await takeInUserEdits(attempt))) throw new FilesMoved(['your folder']);
}

async function editedFiles({ run, files, site }: Attempt): Promise<Checked['isEdited']> {
  const before = run.record.state.turns.at(-1)?.before;
  const edited = before ? await files.snapshots.changedPaths(before, files.latest.tree) : [];
  const anyTest = edited.some((path) => roleByName(path) === 'test');
  return (condition, file) => {
    if (!file) return anyTest;
    const path = pathInRoot(site.root, folderOf(condition, site), file);
    // Some runners print a path from a package's folder rather than from where they were started.
    return edited.some((each) => each === path || each.endsWith(`/${file}`));
  };
}
