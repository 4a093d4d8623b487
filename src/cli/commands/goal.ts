import { relative } from 'node:path';
import { loopNameOf } from '../../core/config/files.ts';
import { applyFlags, type LoopFlags } from '../../core/config/flags.ts';
import { parseLoop } from '../../core/config/parse.ts';
import { loopKeys, printLoop } from '../../core/config/print.ts';
import { saveLoop } from '../../core/config/save.ts';
import { parseGoalSentence } from '../../core/features/sentences/sentence.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import type { LiveOptions } from '../live-run.ts';
import { print, printJson, warn } from '../output.ts';
import { folder } from '../place.ts';

type Options = LiveOptions & LoopFlags & { save?: string; run?: boolean };

/** Only the loop goes to stdout before a run, so that it can be redirected into a file. */
export default async function goal(words: string[], options: Options): Promise<number> {
  const stated = applyFlags(parseGoalSentence(words.join(' '), folder), options);
  const text = printLoop(stated);
  const file = options.save === undefined ? null : saveLoop(folder, options.save, text);
  const loop = file ? { ...stated, name: loopNameOf(file), file } : stated;

  if (!options.json) print(options.run ? `${text}\n` : text);
  else if (!options.run) printJson(loopKeys(loop));
  for (const { message } of parseLoop(text, { ...loop, folder }).problems) warn(`Advice: ${oneLine(message)}`);
  if (file) warn(`Saved as ${relative(folder, file)}`);
  if (!options.run) return 0;

  const { showRun } = await import('../live-run.ts');
  const { startRun } = await import('../../core/features/start.ts');
  return showRun(options, (wiring) => startRun({ folder, loop, ...wiring }));
}
