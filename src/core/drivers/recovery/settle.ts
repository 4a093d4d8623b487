import { foldRun } from '../../model/state.ts';
import { interruption, openJournal, readJournal } from '../../store/journal.ts';
import type { Holder } from '../../store/lock/holders.ts';
import { runFolder } from '../../store/paths.ts';

/** Ends the run that a dead holder left. */
export async function settle(root: string, { runId }: Holder, detail?: string): Promise<void> {
  if (!runId) return;
  const folder = runFolder(root, runId);
  const state = foldRun(readJournal(folder));
  if (!state || state.ending) return;
  const journal = openJournal(folder);
  try {
    journal.append({ ...interruption(state), detail });
  } finally {
    journal.close();
  }
}
