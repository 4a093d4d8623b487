import { acceptRun } from '../../core/features/follow-up.ts';
import { chosenRun } from '../chosen-run.ts';
import { type LiveOptions, showRun } from '../live-run.ts';

export default function accept(id: string | undefined, options: LiveOptions): Promise<number> {
  const record = chosenRun(id);
  return showRun(options, (wiring) => acceptRun({ record, ...wiring }));
}
