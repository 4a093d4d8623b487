import { commandsToAllow, projectOf } from '../../engine/permissions.ts';
import { type Attempt, baseOf } from '../../engine/run.ts';
import type { Item } from '../../model/events.ts';
import { Refusal } from '../../model/refusal.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import { parseList } from '../../proof/conditions/checklist/list.ts';
import { hunksOf } from '../../workspace/lines.ts';
import { type Checklist, conditionFor } from './checklist.ts';

/** Brings the run's items in line with the person's `text` of the list, which by default is the baseline's. */
export async function followList(attempt: Attempt, checklist: Checklist, text?: string): Promise<void> {
  const { run, agents, files, baseline } = attempt;
  const latest = text ?? (await files.snapshots.readFile(baseline.accepted, checklist.path))?.toString();
  const items = latest === undefined || latest === checklist.text ? null : await itemsOf(checklist.path, latest);
  if (!items) return;
  const fresh = items.filter(({ command }) => !checklist.items.some((known) => known.command === command));
  checklist.items = items;
  const conditions = fresh.map((item) => conditionFor(checklist, item));
  agents.maker?.settings.allow.push(...(await commandsToAllow(conditions, projectOf(baseOf(attempt)))));

  const known = run.record.state.items;
  const listed = items.map(({ id, title, ticked, command }): Item => {
    const same = known.find((item) => item.id === id && (item.status === 'accepted') === ticked);
    if (same) return same;
    if (ticked || command || agents.checker) return { id, title, status: ticked ? 'accepted' : 'open' };
    return { id, title, status: 'parked', detail: 'nothing could verify it. Give it a code span `check: COMMAND`.' };
  });
  if (listed.length !== known.length || listed.some((item, at) => item !== known[at]))
    run.record.append({ type: 'items.listed', items: listed });
}

/** `text` with the lines that `edited` inserts, unticked, provided that they add tasks and alter none. */
export async function withAddedTasks(path: string, text: string, edited: string): Promise<string> {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text.split(/\r?\n/);
  const hunks = hunksOf(lines.map(unticked), edited.split(/\r?\n/).map(unticked)) ?? [];
  for (const { start, end, lines: added } of hunks.reverse()) if (start === end) lines.splice(start, 0, ...added);
  const longer = lines.join(newline);

  const [before, after] = [await itemsOf(path, text), await itemsOf(path, longer)];
  const isIntact = ({ id, command, ticked, text: own }: ListItem) =>
    after?.some((item) => item.id === id && item.command === command && item.ticked === ticked && item.text === own);
  return before && after && after.length > before.length && before.every(isIntact) ? longer : text;
}

function unticked(line: string): string {
  return line.replace(/^([\s>]*(?:[-*+]|\d+[.)])\s+)\[[xX]\]/, '$1[ ]').replace(/("passes"\s*:\s*)true/, '$1false');
}

/** `null` for a list that has been saved half-typed. */
async function itemsOf(path: string, text: string): Promise<ListItem[] | null> {
  try {
    return (await parseList(path, text)).items;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
