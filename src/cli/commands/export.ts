import { Mistake } from '../../core/config/values/mistake.ts';
import { oneWordOf } from '../../core/config/values/words.ts';
import { exportLoops } from '../../core/features/exports/export.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { plain } from '../../core/present/terminal/text.ts';
import { print, printExactly } from '../output.ts';
import { folder } from '../place.ts';

export default async function exportTo(typed: string, names: string[]): Promise<number> {
  const format = oneWordOf(['goal', 'checker', 'github'])(typed);
  if (format instanceof Mistake) throw new Refusal('usage', `The format ${format.message}`);
  const text = await exportLoops(folder, format, names);
  if (process.stdout.isTTY) print(plain(text));
  else printExactly(text);
  return 0;
}
