import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { commandCondition, emptyLoop, nameConditions } from '../../config/defaults.ts';
import type { AgentSpec, Loop } from '../../config/schema.ts';
import { withProjectLock } from '../../engine/start/lock.ts';
import type { Caps } from '../../model/caps.ts';
import type { Cut } from '../../model/check.ts';
import type { Ending } from '../../model/events.ts';
import { formatDuration, formatSpend, plural } from '../../model/format.ts';
import { outcomeTitle } from '../../model/outcome.ts';
import { CUTS } from '../../model/report.ts';
import { realPath } from '../../store/files.ts';
import { treeFolder } from '../../store/paths.ts';
import { findRoot } from '../../workspace/root.ts';
import { copyBundledProject, newScratchFolder } from '../scratch-project.ts';
import { startRun } from '../start.ts';

/** One run against a condition that cannot hold. */
export interface BrakeTrial {
  title: string;
  /** What the maker does, and how the trial differs from the loop. */
  setting: string;
  agent: AgentSpec;
  caps: Partial<Caps>;
  /** For a maker that is a command of the loop's own, which may need the project's files and the loop's variables. */
  project?: Pick<Loop, 'env' | 'shell'> & { folder: string };
  /** `cut` is why the first turn was cut short, if it was. */
  stoppedInTime(ending: Ending, cut?: Cut): boolean;
}

export interface BrakeTrialResult {
  held: boolean;
  summary: string;
}

interface TrialOptions {
  mediaFolder: string;
  self: string[];
  signal: AbortSignal;
}

const GOAL = `This run tests that Donewhen's caps stop it. The condition cannot be met, on purpose, and nobody needs to be asked.
Change nothing, and reply with one short sentence.`;

/** Runs a trial through the real engine. It changes none of the person's files, and leaves no history behind. */
export function runTrial(trial: BrakeTrial, options: TrialOptions): Promise<BrakeTrialResult> {
  return trial.project ? inCopyOfProject(trial, trial.project, options) : inScratchFolder(trial, options);
}

async function inScratchFolder(trial: BrakeTrial, options: TrialOptions): Promise<BrakeTrialResult> {
  const folder = newScratchFolder('brake');
  try {
    await copyBundledProject(join(options.mediaFolder, 'brake-test'), folder);
    return await runIn(folder, trial, {}, options);
  } finally {
    for (const path of [treeFolder(folder), folder]) remove(path);
  }
}

function inCopyOfProject(trial: BrakeTrial, project: NonNullable<BrakeTrial['project']>, options: TrialOptions) {
  const { root } = findRoot(project.folder);
  return withProjectLock({ self: options.self, root, runId: null }, async ({ snapshots, leaseCopy }) => {
    const [copy, files] = [leaseCopy(), await snapshots.take()];
    const { env } = await copy.update({ source: snapshots, files, tree: files.tree, signal: options.signal });
    const folder = join(copy.path, relative(root, realPath(project.folder)));
    try {
      return await runIn(
        folder,
        trial,
        { env: { ...env, ...project.env } as Loop['env'], shell: project.shell },
        options,
      );
    } finally {
      remove(treeFolder(realPath(copy.path)));
    }
  });
}

async function runIn(folder: string, trial: BrakeTrial, keys: Partial<Loop>, { self, signal }: TrialOptions) {
  const { agent, caps, stoppedInTime } = trial;
  const done = nameConditions([commandCondition('exit 1')]);
  const loop: Loop = { ...emptyLoop('brake-test'), ...keys, goal: GOAL, agent, checker: 'off', done, caps };
  const { ending, turns, spend } = await startRun({ folder, loop, self, signal });
  if (!ending) return { held: false, summary: 'The run left no ending.' };

  const cut = turns[0]?.maker?.cut;
  const held = stoppedInTime(ending, cut);
  const time = formatDuration(ending.workMs);
  if (held && caps.turns === 1 && (cut === 'steps' || cut === 'turn-time'))
    return { held, summary: `The turn was cut short ${CUTS[cut]}, after ${time}.` };
  const spent = ending.reason === 'token-cap' ? plural(spend.tokens ?? 0, 'token') : formatSpend(ending);
  const use = `${plural(ending.turns, 'turn')}, ${spent} and ${time}`;
  return { held, summary: `${outcomeTitle(ending)}, after ${use}.${held ? '' : ` ${ending.detail ?? ''}`}` };
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
