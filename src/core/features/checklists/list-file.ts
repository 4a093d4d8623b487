import { againIfFilesMove, FilesMoved } from '../../engine/check/swap.ts';
import { isIgnored, snapshot, touch } from '../../engine/files.ts';
import type { Run } from '../../engine/run.ts';
import { Refusal } from '../../model/refusal.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import { parseList, tickItem } from '../../proof/conditions/checklist/list.ts';
import { writeFiles } from '../../workspace/write.ts';
import type { Checklist } from './checklist.ts';

/**
 * Writes the list as it should be: the person's text, with `accepted` ticked. The maker's own ticks and edits go,
 * though its turn's snapshot keeps them.
 */
export function writeList(run: Run, checklist: Checklist, accepted?: ListItem): Promise<void> {
  const { snapshots } = run.guard;
  const { path } = checklist;
  return againIfFilesMove(run, async () => {
    // The origin follows what the person saves.
    let text = (await snapshots.readFile(run.guard.origin, path))?.toString() ?? checklist.text;
    if (accepted) text = await withTick(path, text, accepted);

    const expected = await snapshots.capture(path);
    const next = await snapshots.store(text, expected?.mode);
    if (next.id !== expected?.id) {
      const { skipped } = await writeFiles(snapshots, [{ path, expected, next }]);
      if (skipped.length > 0) throw new FilesMoved(skipped);
      if (!accepted) run.record.notice(`The maker's edits to ${path} were undone: only Donewhen ticks an item.`);
      await snapshot(run, 'tools');
    }
    checklist.text = text;
    if (!accepted || isIgnored(run.files, path)) return;
    run.guard.origin = await snapshots.overlay(run.guard.origin, new Map([[path, next]]));
    touch(run, [path]);
  });
}

async function withTick(path: string, text: string, { id, title }: ListItem): Promise<string> {
  const item = (await parseList(path, text)).items.find((each) => each.id === id);
  if (!item) throw new Refusal('bad-checklist', `"${title}" was accepted, but is no longer in ${path} to be ticked.`);
  return tickItem(text, item);
}
