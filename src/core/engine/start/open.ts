import { realpathSync } from 'node:fs';
// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import { conditionFor, openChecklist } from '../../features/checklists/checklist.ts';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { secretMasker } from '../../process/secrets.ts';
import { commandEnv } from '../../process/shell.ts';
import type { Guard } from '../../proof/base.ts';
import { takeControl } from '../control.ts';
import { touch } from '../files.ts';
import { commandsToAllow, projectOf } from '../permissions.ts';
import { startRecording } from '../recorder.ts';
import type { Run } from '../run.ts';
import { noteSaved } from '../saves.ts';
import { describeRun } from './describe.ts';
import { freezeLoop } from './frozen-loop.ts';
import type { OpenOptions } from './options.ts';
import { findStartingPoint, type StartingPoint } from './starting-point.ts';
import { type Workplace, withWorkplace } from './workplace.ts';

/** Gives `work` a run that has its lock, its first snapshot and its `run.started`, and clears up after it. */
export function withRun<T>(options: OpenOptions, work: (run: Run) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(options.folder);
  let run: Run | undefined;
  const keepsWorktree = () => {
    const state = run?.record.state;
    return state !== undefined && (state.ending?.landing?.result ?? 'failed') === 'failed';
  };
  const worktree = options.loop.worktree && options.runId !== null;
  return withWorkplace({ ...options, folder, worktree, keepsWorktree }, async (place) => {
    run = await openRun({ ...options, folder }, place);
    try {
      return await work(run);
    } finally {
      run.control.close();
      run.record.close();
    }
  });
}

async function openRun(options: OpenOptions, place: Workplace): Promise<Run> {
  const { loop, crew, runFolder, earlier, signal } = options;
  const point = await findStartingPoint(place, loop, earlier?.state);
  const guard = guardFor(options, place, point);
  const checklist = options.runId === null ? null : await openChecklist(guard, crew.checker !== null);
  const itemConditions = checklist?.items.map((item) => conditionFor(checklist, item)) ?? [];
  crew.maker?.settings.allow.unshift(...(await commandsToAllow([...loop.done, ...itemConditions], projectOf(guard))));

  const info = describeRun(options, place, checklist);
  // First, so that every run on record can be continued and notified, wherever a kill falls.
  freezeLoop(runFolder, loop);
  const mask = secretMasker(commandEnv(place.folder, options.root, loop.env));
  const record = startRecording(runFolder, info, mask, options);
  const { start, origin, checkpoint, paths, files } = point;
  record.append({ type: 'work.started', start, origin, inherited: paths });
  if (checkpoint !== origin) record.append({ type: 'origin.moved', origin, checkpoint });
  for (const text of point.notices) record.notice(text);

  const unlanded = [
    ...(await guard.snapshots.compare(checkpoint, files.tree)),
    ...(await guard.snapshots.compare(start, files.tree)),
  ];
  const touched = new Set<string>();
  touch({ record, touched }, [...paths, ...unlanded.map(({ path }) => path)]);
  const { caps } = info;
  const control = takeControl({ runFolder, caps, signal, allow: place.reaper.allow });
  const run = { caps, runFolder, record, control, crew, guard, best: new Map(), checklist, files, touched, earlier };
  control.listen((message) => {
    if (message.type === 'note') record.append({ type: 'note', text: message.text });
    if (message.type === 'saved') noteSaved(run, message.path);
  });
  return run;
}

function guardFor({ loop }: OpenOptions, { snapshots, reaper, folder }: Workplace, point: StartingPoint): Guard {
  const { origin, checkpoint, seen, failedOn, since, hidden, files } = point;
  // A check that hangs leaves half the time for a maker to find out why.
  const timeoutMs = Math.max(10 * 60_000, (loop.caps.timeMs ?? DEFAULT_CAPS.timeMs) / 2);
  const site = { root: snapshots.workTree, folder, env: loop.env, shell: loop.shell, supervisor: reaper, timeoutMs };
  const ignored = new Set(files.ignored.filter((path) => !hidden.includes(path)));
  return { snapshots, site, loop, origin, checkpoint, seen, failedOn, since, ignored, scopes: new Map() };
}
