import { existsSync } from 'node:fs';
import type { Ending, Fact } from '../../model/events.ts';
import { applyEvent, foldRun } from '../../model/fold.ts';
import { lastSnapshot, type RunState, returnsToUser } from '../../model/state.ts';
import { localSupervisor } from '../../process/supervisor.ts';
import { interruption, openJournal, readJournal } from '../../store/journal.ts';
import { type Holder, markerOf } from '../../store/lock/holders.ts';
import { runFolder } from '../../store/paths.ts';
import { factsOfEdits } from '../../workspace/authorship.ts';
import { openBaseline } from '../../workspace/baseline.ts';
import { releaseCopiesOf } from '../../workspace/copies/pool.ts';
import { git, orNull } from '../../workspace/git.ts';
import { isIgnored } from '../../workspace/ignored-files.ts';
import { reviewKeptFiles } from '../../workspace/kept-files.ts';
import { inRepository } from '../../workspace/repository.ts';
import { editsOf, readPendingSaves } from '../../workspace/saves.ts';
import { openSnapshots } from '../../workspace/snapshots.ts';
import { describeCollision, undoSwap } from '../../workspace/swap.ts';
import { postponeRecord, recordUnproven } from '../../workspace/unproven.ts';
import { notify } from '../end/notify.ts';
import { finishReturn, keepWork, type Work } from '../end/work.ts';
import { frozenLoop } from '../frozen-loop.ts';
import { settleAttempts, unsavedCopies } from './attempts.ts';

type Remains = Pick<Ending, 'snapshot' | 'changes' | 'landing'>;

/** Puts a dead holder's files back, ends its run, frees its copies and notifies. The caller holds the lock. */
export async function settle(root: string, holder: Holder, detail?: string): Promise<void> {
  const folder = holder.runId === null ? null : runFolder(root, holder.runId);
  const found = folder === null ? null : foldRun(readJournal(folder));
  const notices = (await undoSwap({ root, workTree: found?.copy?.path ?? holder.workTree })).map(describeCollision);
  const state = found && !found.ending ? await interrupt(found, holder, notices, detail) : found;

  const isOnlyThere = state?.ending?.landing?.result === 'failed';
  const kept = [...(isOnlyThere ? [state.copy?.path ?? holder.workTree] : []), ...(state ? unsavedCopies(state) : [])];
  releaseCopiesOf(root, holder.process, kept);
  // Version 1 worked in a git worktree, which is what its lock names.
  if (![root, folder].includes(holder.workTree) && !isOnlyThere)
    await orNull(git(inRepository(root), ['worktree', 'remove', '--force', '--force', holder.workTree]));
  // Under the dead holder's marker, so that the next recovery ends it if this one is killed too.
  const supervisor = { ...localSupervisor(), marker: markerOf(holder) };
  if (state && folder) await notify(state, frozenLoop(folder), supervisor).catch(() => {});
}

async function interrupt(found: RunState, holder: Holder, notices: string[], detail?: string) {
  const folder = runFolder(found.info.root, found.info.runId);
  const journal = openJournal(folder);
  const record = {
    state: found,
    append(fact: Fact) {
      record.state = applyEvent(record.state, journal.append(fact)) as RunState;
    },
  };
  try {
    for (const text of notices) record.append({ type: 'notice', text });
    await settleAttempts(record);
    const workTree = record.state.copy?.path ?? holder.workTree;
    // A worktree run's lock names its own folder, where there is no work before it has its copy.
    const saving =
      workTree === folder ? Promise.resolve({}) : saveWork(record, workTree, holder.workTree === found.info.root);
    const remains = await saving.catch((error: Error): Remains => {
      const text = `No last snapshot could be taken, so the work is only in ${workTree}: ${error.message}`;
      record.append({ type: 'notice', text });
      return postponeRecord(record.state);
    });
    record.append({ ...interruption(record.state), ...remains, detail });
    return record.state;
  } finally {
    journal.close();
  }
}

async function saveWork(record: Work['record'], workTree: string, rootIsLocked: boolean): Promise<Remains> {
  const { state } = record;
  const { start, origin, info } = state;
  if (!start || !origin || !existsSync(workTree)) return {};
  const { root, runId } = info;
  const folder = runFolder(root, runId);
  await using snapshots = await openSnapshots({ root, workTree, runId });
  const latest = await snapshots.take();
  const known = lastSnapshot(state) || start;
  const saves = readPendingSaves(folder, origin).filter(([path]) => !isIgnored(latest, path));
  const baseline = openBaseline(snapshots, { tree: origin, accepted: state.checkpoint ?? origin }, () => {});
  const edits = await editsOf(snapshots, known, saves);
  for (const fact of factsOfEdits(edits)) record.append(fact);
  await baseline.addUserEdits(edits, workTree !== root);
  // What has changed since a pause began is the person's.
  const isPaused = state.wait?.why === 'pause';
  await recordUnproven(state, {
    left: isPaused ? known : latest.tree,
    origin: baseline.tree,
    checkpoint: baseline.accepted,
  });
  const remains = { snapshot: latest.tree, changes: await snapshots.summarize(start, latest.tree) };
  if (workTree === root) {
    const suspect = isPaused ? undefined : { turn: state.turns.length, verdictOn: () => 'doubt' as const };
    for (const text of await reviewKeptFiles(snapshots, suspect)) record.append({ type: 'notice', text });
    return remains;
  }

  const wasAtWork = isPaused || (state.turns.length > 0 && !state.turns.at(-1)?.maker);
  const paths = wasAtWork ? await snapshots.changedPaths(known, latest.tree) : [];
  record.append({ type: 'files.touched', paths });
  const files = {
    snapshots,
    latest,
    touched: new Set(record.state.touched),
    fromSetup: new Set<string>(),
    hidden: () => [],
  };
  const work = { record, files, accepted: baseline.accepted, loop: frozenLoop(folder) ?? { done: [] }, rootIsLocked };
  const landing = await keepWork(work);
  if (returnsToUser(state) && ['applied', 'nothing'].includes(landing.result)) await finishReturn(work);
  return { ...remains, landing };
}
