import { join, relative } from 'node:path';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { listSome } from '../../model/format.ts';
import type { Environment } from '../../process/environment.ts';
import type { Site } from '../../proof/conditions/kind.ts';
import { trackFiles, type WorkingFiles } from '../../workspace/authorship.ts';
import { type Baseline, openBaseline } from '../../workspace/baseline.ts';
import type { Copy } from '../../workspace/copies/pool.ts';
import { openSnapshots, type Snapshots } from '../../workspace/snapshots.ts';
import type { RunAgents } from '../agents.ts';
import { stayInPlace } from '../check/other-trees.ts';
import type { Attempt, Run } from '../run.ts';
import type { StartingPoint } from '../start/starting-point.ts';
import { CannotCopy, copyOf } from './copy.ts';
import { probeForMaker } from './probe.ts';
import { runSetup } from './setup.ts';

/** A run's first attempt: in the person's folder, or from the start in the copy that `worktree` asks for. */
export async function openAttempt(run: Run, agents: RunAgents, point: StartingPoint): Promise<Attempt> {
  const { lock } = run;
  const { snapshots } = lock;
  const baseline = baselineFor(run, point);
  const inPlace = attemptAt(run, snapshots, { ...point, latest: point.files, agents, baseline, best: new Map() });
  const attempt = lock.copy ? await inCopy(inPlace, lock.copy, point.work) : inPlace;
  if (!lock.copy && point.work !== point.files.tree) {
    const changes = await snapshots.compare(point.files.tree, point.work);
    await attempt.files.write(changes.map(({ path, before, after }) => ({ path, expected: before, next: after })));
  }
  for (const from of [point.tree, point.accepted, point.start])
    attempt.files.touch(await snapshots.changedPaths(from, point.work));
  return attempt;
}

export function baselineFor({ record, lock }: Run, first: Pick<Baseline, 'tree' | 'accepted'>): Baseline {
  return openBaseline(lock.snapshots, first, ({ tree, accepted }) =>
    record.append({ type: 'origin.moved', origin: tree, checkpoint: accepted }),
  );
}

/** Work that Donewhen will commit or set aside by itself is done in a copy, so that whose edit it is needs no guess. */
export function wantsCopy({ run: { loop, plan, record }, agents }: Attempt): boolean {
  const { copy, info } = record.state;
  const needsLiveFiles = info.interactive || loop.done.some((each) => each.kind === 'http' && !each.start);
  const maySetAside = plan.items.length > 0 || Boolean(agents.later?.length);
  return !copy && !needsLiveFiles && (maySetAside || loop.land === 'commit' || loop.land === 'branch');
}

/** Carries on in a copy of the attempt's files. A project that cannot be copied is told so, and carries on in place. */
export async function moveToCopy(attempt: Attempt): Promise<Attempt> {
  const { run, files, otherTrees } = attempt;
  if (otherTrees.copy) run.lock.releaseCopy(otherTrees.copy);
  otherTrees.copy = undefined;
  try {
    const moved = await inCopy(attempt, run.lock.leaseCopy(), files.latest.tree);
    await runSetup(moved);
    return moved;
  } catch (error) {
    if (!(error instanceof CannotCopy)) throw error;
    stayInPlace(attempt, error);
    return attempt;
  }
}

/** The attempt as it would be in `copy`, which is given `tree`. */
export async function inCopy(from: Attempt, copy: Copy, tree: string): Promise<Attempt> {
  const { run, files } = from;
  const { record, lock, loop } = run;
  const { root, runId } = record.state.info;
  const place = copyOf(from, copy);
  // With `setup` the person has said how a copy is made to work, so it starts empty and is taken on trust.
  if (!loop.setup) await probeForMaker(from, place);
  const { env, envFiles } = await place.update(tree, { bare: loop.setup !== undefined });
  if (envFiles.length > 0)
    record.notice(`The work is done in a copy, where ${listSome(envFiles)} still points at your own services.`);

  const snapshots = lock.closeLater(await openSnapshots({ root, workTree: copy.path, runId }));
  const userFiles =
    from.userFiles ?? lock.closeLater(await openSnapshots({ root, runId: null, indexOf: lock.userIndex }));
  const [latest] = await Promise.all([snapshots.take(), userFiles.take()]);
  const since = Date.now();
  const isolated = lock.copy !== null || loop.land === 'branch';
  const synced = record.state.copy?.synced ?? files.latest.tree;
  record.append({ type: 'copy.opened', path: copy.path, isolated, synced, since });
  const { fromSetup, touched } = files;
  const attempt = attemptAt(run, snapshots, {
    ...from,
    latest,
    since,
    hidden: files.hidden(),
    fromSetup,
    userFiles,
    env,
  });
  attempt.files.touch(touched);
  return attempt;
}

interface Parts extends Pick<Attempt, 'agents' | 'baseline' | 'best'>, Pick<WorkingFiles, 'latest' | 'since'> {
  hidden: string[];
  fromSetup?: ReadonlySet<string>;
  landings?: Attempt['landings'];
  userFiles?: Snapshots;
  env?: Environment;
}

function attemptAt(run: Run, snapshots: Snapshots, parts: Parts): Attempt {
  const { loop, record, lock, runFolder } = run;
  const { agents, baseline, best, latest, since, hidden, fromSetup, landings = [], userFiles = null } = parts;
  const { root, folder } = record.state.info;
  const site: Site = {
    root: snapshots.workTree,
    folder: join(snapshots.workTree, relative(root, folder)),
    env: { ...parts.env, ...loop.env },
    shell: loop.shell,
    supervisor: lock.reaper,
    queue: run.shared?.checks,
    mask: record.mask,
    // A check that hangs leaves half the time for a maker to find out why.
    timeoutMs: Math.max(10 * 60_000, (loop.caps.timeMs ?? DEFAULT_CAPS.timeMs) / 2),
  };
  const doubtful = run.earlier?.state.turns.flatMap(({ maker }) => maker?.doubtful ?? []) ?? [];
  const files = trackFiles({
    doubtful,
    snapshots,
    latest,
    since,
    hidden,
    fromSetup,
    baseline,
    runFolder,
    record: record.append,
  });
  return { run, agents, site, files, baseline, best, otherTrees: {}, userFiles, landings };
}
