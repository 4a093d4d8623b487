import { loadLoop } from '../../core/config/load.ts';
import { planBrakeTest } from '../../core/features/brake-test/plan.ts';
import { type BrakeTrial, type BrakeTrialResult, runTrial } from '../../core/features/brake-test/trial.ts';
import { EXIT_CODES } from '../../core/model/exit-codes.ts';
import { marked } from '../../core/present/terminal/style.ts';
import { cancelSignal } from '../cancel-signal.ts';
import { printLines, style } from '../output.ts';
import { folder, mediaFolder, self } from '../place.ts';

export async function brakeTest(name: string | undefined, options: { agent?: string | true }): Promise<number> {
  const loop = name === undefined ? null : await loadLoop(folder, name);
  const { introduction, trials } = await planBrakeTest(folder, loop, options.agent);
  const signal = cancelSignal();
  printLines(style.fit(introduction, 0));

  let held = true;
  for (const trial of trials) {
    printLines(trialLines(trial));
    const result = await runTrial(trial, { mediaFolder, self, signal });
    if (signal.aborted) return EXIT_CODES.cancelled;
    printLines(resultLines(result));
    held &&= result.held;
  }
  printLines([
    '',
    style.paint(
      'bold',
      held ? style.paint('green', 'The brake holds') : style.paint('red', 'The brake was not shown to hold'),
    ),
  ]);
  return held ? 0 : 1;
}

function trialLines({ title, setting }: BrakeTrial): string[] {
  return ['', style.paint('bold', title), ...marked(style, 'dim', '·', setting)];
}

function resultLines({ held, summary }: BrakeTrialResult): string[] {
  return held ? marked(style, 'green', '✓', summary) : marked(style, 'red', '✗', summary);
}
