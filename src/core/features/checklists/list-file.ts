import type { Attempt } from '../../engine/run.ts';
import { waitUntilSaved } from '../../engine/waits.ts';
import { Refusal } from '../../model/refusal.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import { parseList, tickItem } from '../../proof/conditions/checklist/list.ts';
import { writeFiles } from '../../workspace/write.ts';
import type { Checklist } from './checklist.ts';

/**
 * Writes the list as it should be: the person's text, with the accepted items and `accepted` ticked. The maker's own
 * ticks and edits go, though its turn's snapshot keeps them.
 */
export async function writeList(attempt: Attempt, checklist: Checklist, accepted?: ListItem): Promise<void> {
  const { run, files, baseline, site } = attempt;
  const { snapshots } = files;
  const { path } = checklist;
  await waitUntilSaved(run, site.root, [path]);
  // A save that has just been waited for is the person's, and belongs in the text.
  await files.record('tools');
  let text = (await snapshots.readFile(baseline.accepted, path))?.toString() ?? checklist.text;
  if (accepted) text = await withTick(path, text, accepted);

  const expected = await snapshots.capture(path);
  const next = await snapshots.store(text, expected?.mode);
  checklist.text = text;
  if (next.id === expected?.id) return;
  const { skipped } = await writeFiles(snapshots, [{ path, expected, next }]);
  if (skipped.length > 0) throw new Refusal('moving-files', `${path} keeps changing or cannot be replaced.`);
  if (accepted) files.touch([path]);
  else run.record.notice(`The maker's edits to ${path} were undone: only Donewhen ticks an item.`);
  await files.record('tools');
}

async function withTick(path: string, text: string, { id, title }: ListItem): Promise<string> {
  const item = (await parseList(path, text)).items.find((each) => each.id === id);
  if (!item) throw new Refusal('bad-checklist', `"${title}" was accepted, but is no longer in ${path} to be ticked.`);
  return tickItem(text, item);
}
