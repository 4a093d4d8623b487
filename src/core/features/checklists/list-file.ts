import type { Attempt } from '../../engine/run.ts';
import { waitUntilSaved } from '../../engine/waits.ts';
import { Refusal } from '../../model/refusal.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import { parseList, tickItem } from '../../proof/conditions/checklist/list.ts';
import { factsOfEdits } from '../../workspace/authorship.ts';
import { isIgnored } from '../../workspace/ignored-files.ts';
import { rescueVersions } from '../../workspace/landing/rescue.ts';
import type { Entry } from '../../workspace/snapshots.ts';
import type { Checklist } from './checklist.ts';
import { followList, withAddedTasks } from './list-edits.ts';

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
  const expected = await snapshots.capture(path);
  let text = (await snapshots.readFile(baseline.accepted, path))?.toString() ?? checklist.text;
  const isUnclaimed = expected && !run.record.state.copy && `${await snapshots.read(expected)}` !== text;
  if (isUnclaimed) text = await adoptAddedTasks(attempt, path, text, expected);
  await followList(attempt, checklist, text);
  if (accepted) text = await withTick(path, text, accepted);

  const next = await snapshots.store(text, expected?.mode);
  checklist.text = text;
  if (next.id === expected?.id) return;
  const rescued = isUnclaimed && (await rescueVersions(snapshots, `list-${Date.now()}`, new Map([[path, expected]])));
  const { skipped } = await files.write([{ path, expected, next }]);
  if (skipped.length > 0) throw new Refusal('moving-files', `${path} keeps changing or cannot be replaced.`);
  if (accepted) files.touch([path]);
  else run.record.notice(`The maker's edits to ${path} were undone: only Donewhen ticks an item.`);
  if (rescued) run.record.notice(`In case any edits to ${path} were yours, that version is in ${rescued.folder}`);
}

/** In the person's folder an edit to the list may be anyone's. More work is no shortcut, so added tasks are the person's. */
async function adoptAddedTasks({ run, files, baseline }: Attempt, path: string, text: string, onDisk: Entry) {
  const { store, read } = files.snapshots;
  const longer = await withAddedTasks(path, text, `${await read(onDisk)}`);
  if (longer === text || isIgnored(files.latest, path)) return longer;
  const edits = [{ path, before: await store(text, onDisk.mode), after: await store(longer, onDisk.mode) }];
  for (const fact of factsOfEdits(edits)) run.record.append(fact);
  await baseline.addUserEdits(edits);
  return longer;
}

async function withTick(path: string, text: string, { id }: ListItem): Promise<string> {
  const item = (await parseList(path, text)).items.find((each) => each.id === id);
  // The person may have taken it off the list meanwhile.
  return item ? tickItem(text, item) : text;
}
