import type { RunAgents } from '../engine/agents.ts';
import type { PlacedOptions, StartOptions } from '../engine/start/options.ts';
import { resolveAgents } from '../engine/start/preflight.ts';
import { superviseRun } from '../engine/supervise.ts';
import type { RunState } from '../model/state.ts';
import type { Base } from '../proof/base.ts';
import { nextRunId } from '../store/ids.ts';
import { runFolder } from '../store/paths.ts';
import { findRoot } from '../workspace/root.ts';
import { checklistPlan, verifiedChecklistPlan } from './checklists/plan.ts';

/** One run, from the lock to the ending. A Refusal means that it could not start, and that nothing was spent. */
export async function startRun(options: StartOptions): Promise<RunState> {
  const { root } = findRoot(options.folder);
  // Loaded only when it is needed, as few runs have a pull request.
  const forPull = options.loop.land === 'pr' && (await import('./pull-requests/prepare.ts'));
  const placed = {
    ...options,
    ...(forPull && (await forPull.preparePullRequest(options, root))),
    root,
    runId: options.runId ?? nextRunId(root),
  };
  if (!options.interactive) return conduct(placed, await resolveAgents(placed, root));
  const { runInteractively } = await import('./hooks/interactive.ts');
  return runInteractively(placed, conduct);
}

function conduct(options: PlacedOptions, agents: RunAgents): Promise<RunState> {
  const planFor = options.against ? verifiedChecklistPlan : checklistPlan;
  const openPlan = (base: Base) => planFor(base, agents.checker !== null);
  return superviseRun({ ...options, agents, openPlan, runFolder: runFolder(options.root, options.runId) });
}
