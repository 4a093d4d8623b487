import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { reportHtml, reportMarkdown } from '../../core/features/report/export.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { chosenRun } from '../chosen-run.ts';
import { print, printLines } from '../output.ts';
import { distFolder, root } from '../place.ts';

export default async function report(id: string | undefined, { html }: { html?: string }): Promise<number> {
  const { runId } = chosenRun(id);
  if (html === undefined) {
    print(await reportMarkdown(root, runId));
    return 0;
  }
  const page = await reportHtml(root, runId, distFolder);
  try {
    mkdirSync(dirname(html), { recursive: true });
    writeFileSync(html, page);
  } catch (error) {
    throw new Refusal('cannot-write', `The report cannot be written to ${html}: ${(error as Error).message}`);
  }
  printLines([`Wrote ${resolve(html)}`]);
  return 0;
}
