import { DEFAULT_CAPS } from '../../../src/core/model/caps.ts';
import { newRunId } from '../../../src/core/store/ids.ts';
import { openJournal } from '../../../src/core/store/journal.ts';
import { acquireLock } from '../../../src/core/store/lock.ts';
import { runFolder } from '../../../src/core/store/paths.ts';

/** A live run that is only a lock and a journal. */
export function beginRun(root, { runId = newRunId(), worktree = null, ...info } = {}) {
  const folder = runFolder(root, runId);
  const lock = acquireLock(root, worktree ? folder : root, runId);
  const journal = openJournal(folder);
  const place = { loopFile: null, folder: root, root, worktree };
  const setting = { trigger: 'person', caps: DEFAULT_CAPS, continues: null, items: [] };
  journal.append({ type: 'run.started', runId, loop: 'tests', goal: 'Pass.', ...place, ...setting, ...info });

  function turn(number, costUsd) {
    journal.append({ type: 'turn.started', turn: number, snapshot: '' });
    const spend = { costUsd, costBasis: 'reported', tokens: null };
    journal.append({ type: 'spend', turn: number, invocation: number - 1, by: 'maker', ...spend });
  }
  function abandon() {
    journal.close();
    lock.release();
  }
  function end(outcome = 'done', reason = 'passed', more = {}) {
    const totals = { turns: 1, costUsd: 0.5, costBasis: 'reported', workMs: 1 };
    journal.append({ type: 'run.ended', runId, outcome, reason, ...totals, ...more });
    abandon();
    return runId;
  }
  return { runId, folder, journal, turn, end, abandon };
}
