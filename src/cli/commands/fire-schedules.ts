import { setTimeout as sleep } from 'node:timers/promises';
import { dueSchedules, type Schedule } from '../../core/features/schedules/enabled.ts';
import { fire } from '../../core/features/schedules/fire.ts';
import { surveySchedules } from '../../core/features/schedules/survey.ts';
import { EXIT_CODES, exitCodeFor } from '../../core/model/exit-codes.ts';
import { formatMinute, plural } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { indent, oneLine } from '../../core/present/terminal/text.ts';
import { cancelSignal } from '../cancel-signal.ts';
import { textView } from '../live-run.ts';
import { printInBackground, printJson, printLines } from '../output.ts';
import { folder, self } from '../place.ts';

/** It looks at the clock again and again, because one long timer would be late by however long the machine slept. */
const LOOK_EVERY_MS = 1000;

export async function schedule({ once, json }: { once?: boolean; json?: boolean }): Promise<number> {
  const signal = cancelSignal();
  if (once) return fireWhatIsDue(signal, json);

  const outlook = await describeSchedules();
  if (!json) printLines(outlook);
  while (!signal.aborted) {
    await fireWhatIsDue(signal, json);
    await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
  }
  return 0;
}

/** Someone who starts this and walks away must know now what will fire, and what will not. */
async function describeSchedules(): Promise<string[]> {
  const schedules = await surveySchedules(folder);
  const due = schedules.flatMap(({ loop, nextAt }) =>
    nextAt ? `${loop} is next due at ${formatMinute(nextAt)}.` : [],
  );
  const changed = schedules
    .filter(({ status }) => status === 'changed')
    .map(({ loop }) => `${loop} has changed since it was enabled, and will not fire.`);
  if (due.length === 0) {
    const why = changed.join(' ') || 'No schedule is enabled here.';
    throw new Refusal('no-schedule', `${why} Enable one with \`donewhen schedule enable LOOP\`.`);
  }
  return [`Running ${plural(due.length, 'schedule')}. Ctrl-C stops.`, ...indent([...due, ...changed].map(oneLine))];
}

/** One after another. The exit code is the highest of theirs. */
async function fireWhatIsDue(signal: AbortSignal, json?: boolean): Promise<number> {
  let exitCode = 0;
  for (const due of dueSchedules(folder)) {
    if (!signal.aborted) exitCode = Math.max(exitCode, await fireOne(due, signal, json));
  }
  return exitCode;
}

async function fireOne(due: Schedule, signal: AbortSignal, json?: boolean): Promise<number> {
  printInBackground();
  const firing = await fire(due, { self, signal, ...(!json && textView()) });
  if (!firing) return 0;
  const { state, ...said } = firing;
  if (json) printJson({ type: 'schedule.fired', ...said, runId: state?.info.runId });
  else if (firing.result !== 'ran') printLines([oneLine(`${firing.loop}: ${firing.summary}`)]);
  if (firing.result === 'refused') return EXIT_CODES.refused;
  return state?.ending ? exitCodeFor(state.ending) : 0;
}
