import { loadLoop } from '../../core/config/load.ts';
import { describeSchedule, enableSchedule } from '../../core/features/schedules/enable.ts';
import { formatMinute } from '../../core/model/format.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import { printLines } from '../output.ts';
import { folder } from '../place.ts';

export default async function enable(name: string): Promise<number> {
  const loop = await loadLoop(folder, name);
  const { nextAt } = enableSchedule(folder, loop);
  printLines([
    oneLine(`Enabled ${loop.name}. ${describeSchedule(folder, loop)}`),
    `It is first due at ${formatMinute(nextAt)}, and fires while this folder is open in the editor or \`donewhen schedule\` runs.`,
  ]);
  return 0;
}
