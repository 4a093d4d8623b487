import { sendMessage } from '../../core/store/inbox.ts';
import { liveRun } from '../chosen-run.ts';
import { printLines } from '../output.ts';

export default function pause(id: string | undefined): number {
  const { runId, runFolder } = liveRun(id);
  sendMessage(runFolder, { type: 'pause' });
  printLines([`Run ${runId} will pause before its next turn. Resume it with \`donewhen continue ${runId}\`.`]);
  return 0;
}
