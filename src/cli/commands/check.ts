import { resolveLoop } from '../../core/config/flags.ts';
import { checkOnce } from '../../core/features/check-once.ts';
import type { Check } from '../../core/model/check.ts';
import { JOURNAL_VERSION } from '../../core/model/events.ts';
import { EXIT_CODES } from '../../core/model/exit-codes.ts';
import { checkLines } from '../../core/present/terminal/check.ts';
import { labelled } from '../../core/present/terminal/style.ts';
import { cancelSignal } from '../cancel-signal.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder, self } from '../place.ts';

const VERDICTS = {
  holds: { title: 'Holds', tone: 'green', exitCode: 0 },
  fails: { title: 'Does not hold', tone: 'red', exitCode: 1 },
  error: { title: 'Could not be evaluated', tone: 'yellow', exitCode: 2 },
} as const;

export async function check(
  name: string | undefined,
  { until, only, json }: { until?: string[]; only?: string; json?: boolean },
): Promise<number> {
  const { loop } = await resolveLoop(folder, name, { until });
  const signal = cancelSignal();
  const result = await checkOnce({ folder, loop, only, self, signal });
  if (signal.aborted) return EXIT_CODES.cancelled;

  const { title, tone, exitCode } = verdictOn(result);
  if (json) {
    printJson({ ...headerFor(result), ...result });
    return exitCode;
  }
  const hasLogs = !result.holds && result.conditions.some(({ log }) => log);
  printLines([
    ...checkLines(result, style),
    '',
    style.paint('bold', style.paint(tone, title)),
    ...labelled(style, 'Logs', hasLogs ? [result.logFolder] : []),
  ]);
  return exitCode;
}

/** With exit 2 a script is promised an error object, so the result then rides on one. */
function headerFor({ conditions }: Check): object {
  const broken = conditions.find(({ status }) => status === 'error');
  if (broken) return { type: 'error', code: 'check-error', message: `${broken.name}: ${broken.summary}` };
  return { type: 'check.ended', v: JOURNAL_VERSION, seq: 1, at: new Date().toISOString(), turn: 0 };
}

function verdictOn({ holds, conditions }: Check) {
  if (holds) return VERDICTS.holds;
  return conditions.some(({ status }) => status === 'error') ? VERDICTS.error : VERDICTS.fails;
}
