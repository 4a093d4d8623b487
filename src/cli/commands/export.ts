import { exportLoops } from '../../core/drivers/exports/export.ts';
import { Mistake } from '../../core/loop/values/mistake.ts';
import { oneWordOf } from '../../core/loop/values/words.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { plain } from '../../core/render/terminal/text.ts';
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
