import { Refusal } from '../../core/model/refusal.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { liveRun } from '../chosen-run.ts';
import { printLines } from '../output.ts';

export default function note(text: string, id: string | undefined): number {
  if (!text.trim()) throw new Refusal('usage', 'The note is empty.');
  const { runId, runFolder } = liveRun(id);
  sendMessage(runFolder, { type: 'note', text });
  printLines([`The maker of run ${runId} will get your note in its next turn.`]);
  return 0;
}
