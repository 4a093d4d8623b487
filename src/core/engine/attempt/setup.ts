import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { runCommand } from '../../process/command.ts';
import { commandEnv } from '../../process/shell.ts';
import { judgeCommand } from '../../proof/conditions/command.ts';
import { excerpt } from '../../readers/excerpt.ts';
import type { Attempt } from '../run.ts';

/** Runs `setup`, which gives a fresh copy what no snapshot holds, such as installed packages. */
export async function runSetup({ run, site, files }: Attempt): Promise<void> {
  const { loop } = run;
  if (!loop.setup || !run.record.state.copy) return;
  run.record.notice(`Setting up the copy: ${loop.setup}`);
  const { root, folder, shell, supervisor } = site;
  const log = join(run.runFolder, 'setup.log');
  const [env, signal] = [commandEnv(folder, root, site.env), run.control.stopsAfter(0)];
  const result = await runCommand({
    command: loop.setup,
    cwd: folder,
    env,
    shell,
    supervisor,
    signal,
    logFile: log,
    mask: site.mask,
  });
  if (result.exitCode !== 0 && !result.aborted) {
    const { summary } = judgeCommand({ ...result, log });
    throw new Refusal(
      'setup-failed',
      run.record.mask(`The setup command "${loop.setup}" ${summary}.\n${excerpt(result.output)}`),
    );
  }
  await files.record('setup');
}
