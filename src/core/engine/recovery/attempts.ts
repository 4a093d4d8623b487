import { existsSync } from 'node:fs';
import { bestAttempt } from '../../model/attempts.ts';
import type { RunState } from '../../model/state.ts';
import { openSnapshots } from '../../workspace/snapshots.ts';
import { undoSwap } from '../../workspace/swap.ts';
import type { Work } from '../end/work.ts';

/**
 * For a run that was killed while several attempts worked: takes a last snapshot of each, and chooses the one that the
 * run would have gone on with. The rest of recovery then deals with that one as with a run's only attempt.
 */
export async function settleAttempts(record: Work['record']): Promise<void> {
  const { attempts = [], chosen, info, turns } = record.state;
  if (chosen) return;
  const { root, runId } = info;
  for (const { number: attempt, from, own } of attempts.filter(({ ending }) => !ending)) {
    const workTree = own.copy?.path;
    const ended = { type: 'attempt.ended', attempt, reason: 'interrupted' } as const;
    if (!workTree || !existsSync(workTree)) {
      record.append(ended);
      continue;
    }
    try {
      await undoSwap({ root, workTree });
      await using snapshots = await openSnapshots({ root, workTree, runId });
      const { tree } = await snapshots.take();
      record.append({ ...ended, snapshot: tree, changes: await snapshots.summarize(from, tree) });
    } catch (error) {
      const text = `No last snapshot could be taken, so this work is only in ${workTree}: ${(error as Error).message}`;
      record.append({ type: 'notice', attempt, text });
      record.append(ended);
    }
  }
  if (attempts.length > 0 && turns.length > 0)
    record.append({ type: 'attempt.chosen', attempt: record.state.lastMerged ?? bestAttempt(record.state) });
}

/** The copies of attempts that worked, and whose work is in no snapshot. */
export function unsavedCopies({ attempts = [], turns }: RunState): string[] {
  const unsaved = attempts.filter(
    ({ number, ending }) => !ending?.snapshot && turns.some(({ attempt }) => attempt === number),
  );
  return unsaved.flatMap(({ own }) => own.copy?.path ?? []);
}
