import { commandCondition } from '../../config/defaults.ts';
import type { Condition, ConditionOf, Loop } from '../../config/schema.ts';
import { type Caps, DEFAULT_CAPS } from '../../model/caps.ts';
import { clip, listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { pathInRoot } from '../../process/paths.ts';
import type { Base } from '../../proof/base.ts';
import { readList } from '../../proof/conditions/checklist/evaluate.ts';
import type { List, ListItem } from '../../proof/conditions/checklist/item.ts';
import { parseList } from '../../proof/conditions/checklist/list.ts';
import { folderOf } from '../../proof/conditions/kind.ts';

/** The items follow the person's edits to the list during the run, and never the maker's. */
export interface Checklist extends List {
  condition: ConditionOf<'checklist'>;
  /** Relative to the root. */
  path: string;
  /** What the file should hold: the person's text, with Donewhen's ticks. */
  text: string;
}

/** Reads the list as it was before any maker touched it. */
export async function openChecklist(
  { loop, site, snapshots, accepted }: Base,
  hasChecker: boolean,
): Promise<Checklist | null> {
  const condition = loop.done.find((each) => each.kind === 'checklist');
  if (!condition) return null;
  const cwd = folderOf(condition, site);
  const path = pathInRoot(site.root, cwd, condition.path);
  if (!path)
    throw new Refusal(
      'bad-checklist',
      `The checklist ${condition.path} is outside the project, where Donewhen writes nothing.`,
    );

  const text = (await snapshots.readFile(accepted, path))?.toString() ?? (await readList(condition.path, cwd));
  const list = await parseList(condition.path, text);
  const unverifiable = list.items.filter(({ ticked, command }) => !ticked && !command && !hasChecker);
  if (unverifiable.length > 0) {
    const which = listSome(unverifiable.map(({ title }) => `"${clip(title, 60)}"`));
    const advice = 'Give each a code span `check: COMMAND`, or give the loop a checker.';
    throw new Refusal('bad-checklist', `Nothing could verify ${which} in ${condition.path}. ${advice}`);
  }
  return { ...list, condition, path, text };
}

/** What an item must satisfy: its own command, or else the checker, against its text. */
export function conditionFor(
  { condition: { cwd, timeoutMs } }: Pick<Checklist, 'condition'>,
  { title, text, command }: ListItem,
): Condition {
  const name = clip(title, 80);
  if (command) return { ...commandCondition(command), name, cwd, timeoutMs };
  return { kind: 'judge', name, statement: `This task is complete, with every criterion met:\n${text}` };
}

/** Room for every open item to use all its tries. Caps that the loop states are kept. */
export function capsFor(checklist: List, stated: Partial<Caps>): Caps {
  const open = checklist.items.filter(({ ticked }) => !ticked).length;
  const { turns, costUsd, timeMs, retries } = { ...DEFAULT_CAPS, ...stated };
  const scale = Math.max(1, open / 2);
  return {
    ...DEFAULT_CAPS,
    turns: Math.max(turns, open * retries),
    costUsd: costUsd * scale,
    timeMs: timeMs * scale,
    ...stated,
  };
}

/** The caps that a run of this loop would get now. */
export async function capsOfLoop(folder: string, { done, caps }: Loop): Promise<Caps> {
  const condition = done.find((each) => each.kind === 'checklist');
  if (!condition) return { ...DEFAULT_CAPS, ...caps };
  const text = await readList(condition.path, folderOf(condition, { folder }));
  return capsFor(await parseList(condition.path, text), caps);
}
