import { changedOriginals } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import { headline } from '../../model/report.ts';
import { totalSpend } from '../../model/spend.ts';
import type { JobStep, RunState } from '../../model/state.ts';
import { lastCheck } from '../../model/state.ts';
import { readRun } from '../../store/journal.ts';
import { runFolder } from '../../store/paths.ts';
import { restoredPaths } from '../restore/undo.ts';

/** A run with what no journal of its own can say: the runs before it, and what the person has restored since. */
export function forReport(state: RunState): RunState {
  const { root, runId } = state.info;
  const changed = state.ending?.reason === 'test-change' ? changedOriginals(lastCheck(state)) : [];
  const restored = restoredPaths(root, runId);
  return { ...withJob(state), hasOriginalsBack: changed.length > 0 && changed.every((path) => restored.has(path)) };
}

/** A run that continues or accepts others, with what the whole chain did. Runs that were pruned are left out. */
export function withJob(state: RunState): RunState {
  const chain = [state];
  for (let id = state.info.continues; id; id = chain[0]?.info.continues ?? null) {
    const earlier = readRun(runFolder(state.info.root, id));
    if (!earlier) break;
    chain.unshift(earlier);
  }
  const earlier = chain.slice(0, -1);
  if (earlier.length === 0) return state;
  const steps = earlier.map((run, at) => stepOf(run, chain[at + 1] as RunState));
  const start = chain.find((run) => run.start)?.start ?? null;
  return { ...state, job: { start, steps, earlierSpend: totalSpend(earlier.map(({ spend }) => spend)) } };
}

function stepOf(run: RunState, next: RunState): JobStep {
  const { title, sentence } = headline(run);
  const said = next.notes.slice(run.notes.length).filter(({ turn }) => turn === 0);
  const paths = changedOriginals(lastCheck(run));
  const accepted = `You accepted ${paths.length > 0 ? `the changes to ${listSome(paths, 50)}` : 'the work as it was'}.`;
  const continued = said.length > 0 ? `You said: ${said.map(({ text }) => text).join(' ')}` : 'You continued.';
  return { runId: run.info.runId, title, sentence, followUp: next.info.caps.turns === 0 ? accepted : continued };
}
