import { loopNameOf } from '../../core/config/files.ts';
import { findLoopFile } from '../../core/config/load.ts';
import { disableSchedule, enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import { printLines } from '../output.ts';
import { folder } from '../place.ts';

export default function disable(given: string): number {
  const enabled = enabledSchedules(folder).map(({ name }) => name);
  // A schedule can be disabled after its file has gone.
  const name = enabled.includes(given) ? given : loopNameOf(findLoopFile(folder, given));
  disableSchedule({ folder, name });
  printLines([oneLine(enabled.includes(name) ? `Disabled ${name}.` : `${name} was not enabled.`)]);
  return 0;
}
