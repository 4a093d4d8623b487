import { followRun } from '../../core/store/follow.ts';
import { chosenRun } from '../chosen-run.ts';
import { jsonView, textView } from '../run-view.ts';

export default async function logs(id: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const { runFolder } = chosenRun(id);
  const readerGone = new AbortController();
  process.stdout.once('error', () => readerGone.abort());
  await followRun(runFolder, json ? jsonView() : textView(), readerGone.signal);
  return 0;
}
