import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { runCommand } from '../../process/command.ts';
import { commandEnv } from '../../process/shell.ts';
import { judgeCommand } from '../../proof/conditions/command.ts';
import { excerpt } from '../../readers/excerpt.ts';
import { snapshot } from '../files.ts';
import type { Run } from '../run.ts';

/** Runs `setup`, which gives a fresh worktree what no snapshot holds, such as installed packages. */
export async function runSetup(run: Run): Promise<void> {
  const { loop, site } = run.guard;
  if (!loop.setup || !run.record.state.info.worktree) return;
  run.record.notice(`Setting up the worktree: ${loop.setup}`);
  const { root, folder, shell, supervisor } = site;
  const log = join(run.runFolder, 'setup.log');
  const [env, signal] = [commandEnv(folder, root, site.env), run.control.stopsAfter(0)];
  const result = await runCommand({ command: loop.setup, cwd: folder, env, shell, supervisor, signal, logFile: log });
  if (result.exitCode !== 0 && !result.aborted) {
    const { summary } = judgeCommand({ ...result, log });
    throw new Refusal(
      'setup-failed',
      run.record.mask(`The setup command "${loop.setup}" ${summary}.\n${excerpt(result.output)}`),
    );
  }
  await snapshot(run, 'setup');
}
