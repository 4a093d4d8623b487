import { realpathSync } from 'node:fs';
import type { Guard } from '../../guard/guard.ts';
import { defaultAgent } from '../../loop/defaults.ts';
import type { Condition } from '../../loop/schema.ts';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import type { RunInfo } from '../../model/events.ts';
import { secretMasker } from '../../process/secrets.ts';
import { commandEnv } from '../../process/shell.ts';
import { type Checklist, capsFor, conditionFor, openChecklist } from '../../run/checklist/checklist.ts';
import { takeControl } from '../../run/control.ts';
import { type Crew, hireChecker, hireMaker } from '../../run/crew.ts';
import { touch } from '../../run/files.ts';
import { commandsToAllow, projectOf } from '../../run/permissions.ts';
import { startRecording } from '../../run/recorder.ts';
import type { Run } from '../../run/run.ts';
import { noteSaved } from '../../run/saves.ts';
import { freezeLoop } from './frozen-loop.ts';
import type { StartOptions } from './options.ts';
import { refuseMissingCommands } from './preflight.ts';
import { findStartingPoint, type StartingPoint } from './starting-point.ts';
import { type Workplace, withWorkplace } from './workplace.ts';

export interface OpenOptions extends Omit<StartOptions, 'runId'> {
  root: string;
  /** `null` for a single check, which is no part of the history and writes to no checklist. */
  runId: string | null;
  runFolder: string;
  crew: Crew;
}

/** All that can be refused without touching anything. */
export async function hireCrew({ loop, folder, checkOnly }: StartOptions, root: string): Promise<Crew> {
  await refuseMissingCommands(loop, folder, root);
  const maker = checkOnly ? null : await hireMaker(loop, { root, folder });
  return { maker, checker: await hireChecker(loop, { root, folder }, maker?.agent) };
}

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
  const point = await findStartingPoint(place.snapshots, loop, earlier?.state);
  const guard = guardFor(options, place, point);
  const checklist = options.runId === null ? null : await openChecklist(guard, crew.checker !== null);
  const itemConditions = checklist?.items.map((item) => conditionFor(checklist, item)) ?? [];
  crew.maker?.settings.allow.unshift(...(await commandsToAllow([...loop.done, ...itemConditions], projectOf(guard))));

  const info = describeRun(options, place, checklist);
  // First, so that every run on record can be continued and notified, wherever a kill falls.
  freezeLoop(runFolder, loop);
  const record = startRecording(
    runFolder,
    info,
    secretMasker(commandEnv(place.folder, options.root, loop.env)),
    options,
  );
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
  const control = takeControl({
    runFolder,
    caps: info.caps,
    signal,
    allow: place.reaper.allow,
  });
  const run = {
    caps: info.caps,
    runFolder,
    record,
    control,
    crew,
    guard,
    best: new Map(),
    checklist,
    files,
    touched,
    earlier,
  };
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

function defaultGoal(conditions: readonly Condition[]): string {
  if (conditions.some(({ kind }) => kind !== 'run')) return 'Make every condition hold.';
  return `Make ${conditions.map(({ name }) => name).join(' and ')} pass.`;
}

function describeRun(options: OpenOptions, { snapshots }: Workplace, checklist: Checklist | null): RunInfo {
  const { loop, root, folder, crew, earlier } = options;
  const runId = options.runId ?? 'check';
  const { use, model, command } = loop.agent ?? defaultAgent();
  const { maker } = crew;
  return {
    runId,
    loop: loop.name,
    loopFile: loop.file,
    goal: loop.goal ?? (checklist ? `Work through ${checklist.condition.path}.` : defaultGoal(loop.done)),
    folder,
    root,
    worktree: snapshots.workTree === root ? null : snapshots.workTree,
    trigger: options.trigger ?? 'person',
    interactive: options.interactive ?? false,
    maker: maker?.label ?? earlier?.state.info.maker ?? { name: use ?? 'none', model, command },
    checker: crew.checker?.label ?? null,
    permissions: maker?.agent.describePermissions(maker.settings, maker.settings.allow) ?? [],
    conditions: loop.done.map(({ name, kind }) => ({ name, kind })),
    caps: { ...capsFor(checklist, loop.caps), ...(!maker && { turns: 0 }) },
    continues: earlier?.state.info.runId ?? null,
    items: (checklist?.items ?? []).map(({ id, title, ticked }) => ({
      id,
      title,
      status: ticked ? 'accepted' : 'open',
      branch: earlier?.state.items.find((item) => item.id === id)?.branch,
    })),
  };
}
