import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Loop } from '../../config/schema.ts';
import { outcomeSentence } from '../../model/outcome.ts';
import type { RunState } from '../../model/state.ts';
import { runCommand } from '../../process/command.ts';
import { commandEnv } from '../../process/shell.ts';
import type { Supervisor } from '../../process/supervisor.ts';
import { runFolder } from '../../store/paths.ts';

const NOTIFY_MS = 30_000;

/** Tells `notify` how a run ended, unless it has been told. After a kill in the middle of this, recovery does it again. */
export async function notify(state: RunState, loop: Loop | null, supervisor: Supervisor): Promise<void> {
  const { info, ending, startedAt } = state;
  const folder = runFolder(info.root, info.runId);
  const told = join(folder, 'notified');
  if (!loop?.notify || !ending || existsSync(told)) return;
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
    logFile: join(folder, 'notify.log'),
    supervisor,
  });
  writeFileSync(told, '');
}
