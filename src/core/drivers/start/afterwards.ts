import { join } from 'node:path';
import { forgetRuns } from '../../git/prune.ts';
import { outcomeSentence } from '../../model/outcome.ts';
import type { RunState } from '../../model/state.ts';
import { runCommand } from '../../process/command.ts';
import { commandEnv } from '../../process/shell.ts';
import type { Run } from '../../run/run.ts';
import { pruneRuns } from '../../store/prune.ts';

const NOTIFY_MS = 30_000;

/** What follows an ending and cannot change it: telling `notify`, and pruning old runs. */
export async function afterwards(run: Run): Promise<RunState> {
  const { state } = run.record;
  await Promise.allSettled([notify(run), (async () => forgetRuns(state.info.root, pruneRuns(state.info.root)))()]);
  return state;
}

async function notify({ record: { state }, guard: { loop, site }, runFolder }: Run): Promise<void> {
  const { info, ending, startedAt } = state;
  if (!loop.notify || !ending) return;
  const message = {
    type: 'run.ended',
    runId: info.runId,
    loop: info.loop,
    startedAt,
    ...ending,
    summary: outcomeSentence(state, ending),
  };
  await runCommand({
    command: loop.notify,
    shell: loop.shell,
    cwd: info.folder,
    env: commandEnv(info.folder, info.root, loop.env),
    input: `${JSON.stringify(message)}\n`,
    timeoutMs: NOTIFY_MS,
    logFile: join(runFolder, 'notify.log'),
    supervisor: site.supervisor,
  });
}
