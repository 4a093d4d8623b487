import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { ConditionOf } from '../../../config/schema.ts';
import { Refusal } from '../../../model/refusal.ts';
import type { Context, Evaluation } from '../kind.ts';
import { parseList } from './list.ts';

/** Counts the ticks. During a run they can be trusted, because the maker's edits to the list are undone first. */
export async function evaluateChecklist({ path }: ConditionOf<'checklist'>, { cwd }: Context): Promise<Evaluation> {
  try {
    const { items } = await parseList(path, await readList(path, cwd));
    const open = items.filter((item) => !item.ticked).length;
    const summary = `${items.length - open} of ${items.length} accepted`;
    return open === 0 ? { status: 'holds', summary } : { status: 'fails', summary, failing: open };
  } catch (error) {
    if (error instanceof Refusal) return { status: 'error', summary: error.message };
    throw error;
  }
}

export function readList(path: string, cwd: string): Promise<string> {
  return readFile(resolve(cwd, path), 'utf8').catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('bad-checklist', `The checklist ${path} cannot be read (${error.code}).`);
  });
}
