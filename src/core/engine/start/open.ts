import { realpathSync } from 'node:fs';
import { defaultAgent } from '../../config/defaults.ts';
import type { Condition } from '../../config/schema.ts';
import type { RunInfo } from '../../model/events.ts';
import { commandEnv } from '../../process/shell.ts';
import { openObservations } from '../../proof/observations.ts';
import { runMasker } from '../../workspace/env-secrets.ts';
import { keepIgnoredFiles } from '../../workspace/kept-files.ts';
import { pairsOf } from '../agents.ts';
import { takeControl } from '../control.ts';
import { readCommits } from '../end/commit-hooks.ts';
import { freezeLoop } from '../frozen-loop.ts';
import { describeGoal } from '../goal.ts';
import { plainPlan } from '../loop.ts';
import { commandsFor } from '../permissions.ts';
import { startRecording } from '../recorder.ts';
import type { Plan, Run } from '../run.ts';
import type { ProjectLock } from './lock.ts';
import { withProjectLock } from './lock.ts';
import type { OpenOptions } from './options.ts';
import type { StartingPoint } from './starting-point.ts';
import { findStartingPoint } from './starting-point.ts';

/** Gives `work` a run that has its lock, its first snapshot and its `run.started`, and clears up after it. */
export function withRun<T>(given: OpenOptions, work: (run: Run, point: StartingPoint) => Promise<T>): Promise<T> {
  const options = { ...given, folder: realpathSync.native(given.folder) };
  let run: Run | undefined;
  const copyToKeep = () => {
    const { copy, ending } = run?.record.state ?? {};
    return !ending || ending.landing?.result === 'failed' ? copy?.path : undefined;
  };
  // The work of a run that this one continues may never have reached the person's folder.
  const worktree = options.loop.worktree || Boolean(options.earlier?.state.info.worktree);
  return withProjectLock({ ...options, worktree, copyToKeep }, async (lock) => {
    const point = await findStartingPoint(lock, options);
    run = await openRun(options, lock, point);
    return work(run, point);
  });
}

async function openRun(options: OpenOptions, lock: ProjectLock, point: StartingPoint): Promise<Run> {
  const { loop, root, folder, agents, runFolder, earlier, signal, openPlan } = options;
  const { start, tree, accepted, paths } = point;
  const base = { snapshots: lock.snapshots, tree, accepted, loop, site: { root, folder } };
  const plan = (await openPlan?.(base)) ?? plainPlan(loop);
  for (const { maker } of pairsOf(agents))
    maker.settings.allow = await commandsFor(maker.settings, [...loop.done, ...plan.taskConditions], base);
  const info = { ...describeRun(options, plan, lock.copy?.path ?? null), pullRequests: point.pullRequests };

  // First, so that every run on record can be continued and notified, wherever a kill falls.
  freezeLoop(runFolder, loop);
  if (agents.maker && !lock.copy) await keepIgnoredFiles(lock.snapshots, point.files);
  const mask = await runMasker({ ...info, start }, commandEnv(folder, root, loop.env));
  const record = lock.closeLater(startRecording(runFolder, info, mask, options));
  record.append({ type: 'work.started', start, origin: tree, inherited: paths });
  if (accepted !== tree) record.append({ type: 'origin.moved', origin: tree, checkpoint: accepted });
  for (const text of point.notices) record.notice(text);
  for (const { maker } of pairsOf(agents)) if (maker.notice) record.notice(maker.notice);
  for (const why of agents.leftOut ?? []) record.notice(`One of the agents is left out. ${why}`);

  const { caps } = info;
  const commits = await readCommits(loop, lock.snapshots);
  const observations = lock.closeLater(openObservations(runFolder, point.observations));
  const control = lock.closeLater(takeControl({ runFolder, caps, signal, allow: lock.reaper.allow }));
  const time = { makerMs: 0, checksMs: 0, checkerMs: 0 };
  const { publisher } = options;
  return { runFolder, caps, loop, record, control, observations, time, plan, lock, commits, earlier, publisher };
}

/** What `run.started` says: all that is in force, before anything is spent. */
function describeRun(options: OpenOptions, plan: Plan, worktree: string | null): RunInfo {
  const { loop, root, folder, agents, earlier, against, conversation } = options;
  const { use, model, command } = loop.agent ?? defaultAgent();
  const { maker, checker } = agents;
  const unfinished = earlier?.state.ending?.outcome === 'done' ? undefined : earlier?.state;
  return {
    runId: options.runId ?? 'check',
    loop: loop.name,
    loopFile: loop.file,
    goal: loop.goal ?? plan.goal ?? (against ? `Verify the changes since ${against.ref}.` : defaultGoal(loop.done)),
    ...describeGoal(options),
    folder,
    root,
    worktree,
    against,
    trigger: options.trigger ?? 'person',
    withoutEnvFiles: options.withoutEnvFiles,
    interactive: options.interactive ?? conversation !== undefined,
    ...(conversation && { isConversation: true }),
    maker: (maker ?? conversation?.maker)?.label ??
      earlier?.state.info.maker ?? { name: use ?? 'none', model, command },
    ...(agents.later?.length && {
      laterMakers: agents.later.map(({ maker: { label, agent, settings } }) => ({
        ...label,
        permissions: agent.describePermissions(settings),
      })),
    }),
    ...(maker && (loop.parallel ?? 1) > 1 && { parallel: loop.parallel }),
    checker: checker?.label ?? null,
    permissions: maker?.agent.describePermissions(maker.settings) ?? [],
    conditions: loop.done.map(({ name, kind }) => ({ name, kind })),
    caps: { ...plan.caps, ...(!maker && { turns: 0 }) },
    continues: earlier?.state.info.runId ?? null,
    items: plan.items.map((item) => ({
      ...item,
      branch: earlier?.state.items.find(({ id }) => id === item.id)?.branch,
      held: unfinished?.items.find(({ id }) => id === item.id)?.held,
    })),
  };
}

function defaultGoal(conditions: readonly Condition[]): string {
  if (conditions.some(({ kind }) => kind !== 'run')) return 'Make every condition hold.';
  return `Make ${conditions.map(({ name }) => name).join(' and ')} pass.`;
}
