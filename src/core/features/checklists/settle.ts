import type { Checked } from '../../engine/check/checked.ts';
import { landItem } from '../../engine/end/landing.ts';
import type { Attempt, Run } from '../../engine/run.ts';
import { blockingFinding, type FindingKind, isUnmet, located } from '../../model/check.ts';
import { clip, listSome, plural } from '../../model/format.ts';
import { undo } from '../../proof/comparison.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import { sameEntry, type TreeChange } from '../../workspace/objects/trees.ts';

import type { Checklist } from './checklist.ts';
import { writeList } from './list-file.ts';

/** An item that rests on changed tests counts for now. It is not committed, nor is any after it, until a person accepts. */
export async function acceptItem(
  attempt: Attempt,
  checklist: Checklist,
  item: ListItem,
  { findings }: Checked,
): Promise<Checked['settled']> {
  const { id, title } = item;
  await writeList(attempt, checklist, item);
  const { run, baseline, files } = attempt;
  const changesTests = findings.some(({ kind }) => kind === 'test-change');
  const isHeld = changesTests || run.record.state.items.some(({ held }) => held);
  const held = isHeld ? { from: baseline.accepted, to: files.latest.tree } : undefined;
  const landing = await landItem(attempt, item, isHeld);
  baseline.acceptWork(files.latest.tree);
  run.record.append({
    type: 'item.changed',
    id,
    title,
    status: 'accepted',
    held,
    detail: isHeld ? 'for now: changed tests wait for you to accept them' : undefined,
    branch: landing?.result === 'branched' ? landing.branch : undefined,
  });
  return { status: 'accepted', summary: `accepted: ${title}` };
}

/** Why this item has had its chances, if it has. The caps on stalls, retries and vetoes all count per item. */
export function reasonToPark({ record, caps, control }: Run, item: ListItem, checked: Checked): string | undefined {
  const turns = record.state.turns.filter((turn) => turn.item === item.id);
  const [blocking] = checked.findings.filter(({ blocks }) => blocks);
  const { question, cut, fault } = turns.at(-1)?.maker ?? {};
  // What ends the whole run is not this item's fault, and its edits stay for the run that continues.
  const runEnds =
    cut === 'cost' || cut === 'tokens' || (fault && fault.kind !== 'crash') || control.stopsAfter(0).aborted;
  if (runEnds || blocking?.kind === 'no-verdict') return undefined;
  if (question) return `the maker asks: ${question}`;

  const times = (kind: FindingKind) =>
    blocking?.kind === kind ? 1 + turns.filter(({ check }) => blockingFinding(check, kind)).length : 0;
  const isIdle =
    turns.length >= caps.stall &&
    turns
      .slice(-caps.stall)
      .every(({ outcome, maker }) => (outcome ? outcome.progress === 'none' : maker?.changes.count === 0));
  if (
    turns.length < caps.retries &&
    !isIdle &&
    times('test-change') + times('special-case') < 2 &&
    times('veto') < caps.reviews
  )
    return undefined;
  const unmet = checked.evaluated.find(isUnmet);
  const why = blocking ? located(blocking) : `${unmet?.condition.name}: ${unmet?.summary}`;
  return `not accepted in ${plural(turns.length, 'turn')} (${clip(why, 300)})`;
}

/** Sets the item's edits aside, so that the next one starts clean. Its turns' snapshots keep them. */
export async function parkItem(
  { run, files, baseline }: Attempt,
  checklist: Checklist,
  item: ListItem,
  reason: string,
): Promise<Checked['settled']> {
  const { record } = run;
  const { snapshots } = files;
  const changes = await snapshots.compare(baseline.accepted, files.latest.tree);

  const theirs = await snapshots.entries(baseline.tree, record.state.theirs);
  const isTheirs = ({ path, before, after }: TreeChange) =>
    files.doubtful.has(path) || (record.state.theirs.includes(path) && (!before || sameEntry(theirs.get(path), after)));
  const work = changes.filter(({ path }) => files.touched.has(path) && path !== checklist.path);
  const { written, skipped } = await files.write(work.filter((change) => !isTheirs(change)).map(undo));
  const stay = work.filter(isTheirs).map(({ path }) => path);
  if (stay.length > 0) record.notice(`Not set aside, since the changes may be yours: ${listSome(stay, 10)}.`);
  if (skipped.length > 0)
    record.notice(`Left as they are, because they are in use: ${listSome(skipped.map(({ path }) => path))}.`);

  const kept =
    written.length > 0
      ? ` Its edits were set aside; the diffs up to turn ${record.state.turns.at(-1)?.number} have them.`
      : '';
  record.append({
    type: 'item.changed',
    id: item.id,
    title: item.title,
    status: 'parked',
    detail: `${reason}.${kept}`,
  });
  parkDependants(run, checklist, item);
  return { status: 'parked', summary: `parked: ${item.title}` };
}

function parkDependants(run: Run, checklist: Checklist, parked: ListItem): void {
  for (const item of checklist.items.filter(({ dependsOn }) => dependsOn.includes(parked.id))) {
    const { id, title } = item;
    if (run.record.state.items.find((each) => each.id === id)?.status !== 'open') continue;
    run.record.append({ type: 'item.changed', id, title, status: 'parked', detail: `it depends on ${parked.title}.` });
    parkDependants(run, checklist, item);
  }
}
