import {
  describeRescued,
  IN_DOUBT,
  leavesTheirs,
  NOT_RESTORED,
  type RestorePlan,
  type RestoreResult,
  WHY_LEFT,
} from '../../core/features/restore/plan.ts';
import { applyRestore, planRestore } from '../../core/features/restore/restore.ts';
import { lastRestored } from '../../core/features/restore/undo.ts';
import { changedOriginals } from '../../core/model/check.ts';
import { plural } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { lastCheck } from '../../core/model/state.ts';
import { indent, oneLine, table } from '../../core/present/terminal/text.ts';
import { listRuns, type RunRecord } from '../../core/store/history.ts';
import { readRun } from '../../core/store/journal.ts';
import { cancelSignal } from '../cancel-signal.ts';
import { chosenRun } from '../chosen-run.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder, root } from '../place.ts';

interface Options {
  turn?: number;
  originals?: boolean;
  undo?: boolean;
  theirs?: boolean;
  yes?: boolean;
  json?: boolean;
}

export async function restore(id: string | undefined, options: Options): Promise<number> {
  const undone = options.undo && !id ? lastRestored(listRuns(root, { folder })) : undefined;
  const plan = await planFor(undone ?? chosenRun(id), options);
  // Once begun, the writing is finished: half a restore is worse than either state.
  if (options.yes) cancelSignal();
  const result = options.yes ? await applyRestore(plan) : undefined;

  if (options.json) printJson({ ...plan, applied: Boolean(result), ...result });
  else if (!result) printLines([...fileLines(plan), ...previewLines(plan)]);
  else {
    const written = new Set(result.written);
    const changes = plan.changes.filter(({ path }) => written.has(path));
    const done = { ...plan, changes, left: [...plan.left, ...result.skipped] };
    printLines([...fileLines(done), ...resultLines(done, result)]);
  }
  return result?.skipped.length ? 1 : 0;
}

function planFor({ runId, runFolder }: RunRecord, { turn, originals, undo, theirs }: Options): Promise<RestorePlan> {
  if (undo) return planRestore(root, runId, 'undo');
  if (turn !== undefined) return planRestore(root, runId, turn, { includeTheirs: theirs });
  if (!originals) throw new Refusal('usage', 'Say what to restore: --turn N (0 is the start), --originals or --undo.');
  const state = readRun(runFolder);
  const paths = changedOriginals(state && lastCheck(state));
  if (paths.length === 0) throw new Refusal('no-test-change', `Run ${runId} did not end on a change to the originals.`);
  return planRestore(root, runId, 'origin', { paths, includeTheirs: theirs });
}

function fileLines({ changes, left }: RestorePlan): string[] {
  const rows = [
    ...changes.map(({ action, path, inDoubt }) => [
      style.paint('dim', action),
      oneLine(path),
      ...(inDoubt ? [style.paint('yellow', IN_DOUBT)] : []),
    ]),
    ...left.map(({ path, why }) => [style.paint('yellow', 'leave'), oneLine(path), style.paint('dim', WHY_LEFT[why])]),
  ];
  return rows.length > 0 ? [...indent(table(rows)), ''] : [];
}

function previewLines(plan: RestorePlan): string[] {
  const count = plural(plan.changes.length, 'file');
  if (plan.target === 'undo') {
    const kept =
      plan.left.length > 0 ? ' For each file that is left as it is, you get a copy of its earlier version.' : '';
    return [`This is a preview. Add --yes to put back ${count}.${kept}`];
  }
  return [
    plan.changes.length > 0
      ? `This is a preview. Add --yes to restore ${count}, which can be undone.`
      : 'Nothing to restore.',
    ...(leavesTheirs(plan) ? ['Add --theirs to take back your own edits to these files too.'] : []),
    ...style.fit(NOT_RESTORED, 0).map((line) => style.paint('dim', line)),
  ];
}

function resultLines({ changes, runId, target }: RestorePlan, result: RestoreResult): string[] {
  const [count, undo] = [plural(changes.length, 'file'), `donewhen restore ${runId} --undo --yes`];
  if (target !== 'undo')
    return [changes.length > 0 ? `Restored ${count}. To undo it: ${undo}` : 'Nothing was restored.'];
  const further = result.remaining ? [`To undo the restore before that one: ${undo}`] : [];
  return [`Put back ${count}.`, ...describeRescued(result).map(oneLine), ...further];
}
