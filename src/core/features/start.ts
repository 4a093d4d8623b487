import type { Crew } from '../engine/agents.ts';
import { checkFirst } from '../engine/check/first.ts';
import { type Decision, decideWithoutMaker } from '../engine/decide.ts';
import { loopUntilDecided } from '../engine/loop.ts';
import type { Listeners } from '../engine/recorder.ts';
import type { Run } from '../engine/run.ts';
import { afterwards } from '../engine/start/afterwards.ts';
import { endAfterFault, endRun } from '../engine/start/end.ts';
import { freezeLoop } from '../engine/start/frozen-loop.ts';
import { withRun } from '../engine/start/open.ts';
import type { PlacedOptions, StartOptions } from '../engine/start/options.ts';
import { hireCrew } from '../engine/start/preflight.ts';
import { runSetup } from '../engine/start/setup.ts';
import { Refusal } from '../model/refusal.ts';
import type { RunState } from '../model/state.ts';
import { nextRunId } from '../store/ids.ts';
import { runFolder } from '../store/paths.ts';
import { findRoot } from '../workspace/root.ts';

/** One run, from the lock to the ending. A Refusal means that it could not start, and that nothing was spent. */
export async function startRun(options: StartOptions): Promise<RunState> {
  const { root } = findRoot(options.folder);
  const placed = { ...options, root, runId: options.runId ?? nextRunId(root) };
  if (!options.interactive) return conduct(placed, await hireCrew(options, root));
  const { runInteractively } = await import('./hooks/interactive.ts');
  return runInteractively(placed, conduct);
}

function conduct(options: PlacedOptions, crew: Crew): Promise<RunState> {
  const { root, runId } = options;
  const listening = new AbortController();
  const onEvent: Listeners['onEvent'] = (...news) => void (listening.signal.aborted || options.onEvent?.(...news));

  return withRun({ ...options, onEvent, crew, runFolder: runFolder(root, runId) }, async (run) => {
    let decision: Decision;
    try {
      decision = await work(run, options);
    } catch (error) {
      // The journal says how it ended. For the front end it never began.
      const isRefused = error instanceof Refusal && ['no-command', 'setup-failed'].includes(error.code);
      if (isRefused) listening.abort();
      await endAfterFault(run, error);
      const state = await afterwards(run);
      if (isRefused) throw error;
      return state;
    }
    await endRun(run, decision);
    return afterwards(run);
  });
}

async function work(run: Run, { loop, note, earlier, detected = false }: StartOptions): Promise<Decision> {
  for (const { text } of earlier?.state.notes ?? []) run.record.append({ type: 'note', text });
  if (note) run.record.append({ type: 'note', text: note });
  await runSetup(run);
  await checkFirst(run, detected);
  if (run.guard.loop !== loop) freezeLoop(run.runFolder, run.guard.loop);
  const { crew, record, control } = run;
  return crew.maker ? loopUntilDecided(run, crew.maker) : decideWithoutMaker(record.state, control.pressure());
}
