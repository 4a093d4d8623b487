import { posix } from 'node:path';
import { tally } from '../../model/tally.ts';
import { LINK } from '../../workspace/disk.ts';
import type { TreeChange } from '../../workspace/snapshots.ts';
import type { Write } from '../../workspace/write.ts';
import type { TreeStore } from '../base.ts';

/** Languages that load a module by its path. In the others a file at the old path would be compiled a second time. */
const LOADED_BY_PATH = /\.([cm]?[jt]sx?|vue|svelte|py|rb|php|(ba|z)?sh)$/;

/** The original tests look for a module where it was. These writes leave a link there to where the maker moved it. */
export async function linksToMoved(snapshots: TreeStore, sources: Source[]): Promise<Write[]> {
  const modules = sources.filter(({ change }) => LOADED_BY_PATH.test(change.path));
  const added = modules.filter(({ change }) => !change.before);
  const homes = new Map(added.flatMap((source) => linesOf(source.after).map((line) => [line, source])));

  const links: Write[] = [];
  for (const { change, before } of modules.filter(({ change }) => !change.after)) {
    const shares = tally(linesOf(before).flatMap((line) => homes.get(line) ?? []));
    const home = [...shares].sort(([, a], [, b]) => b - a)[0]?.[0];
    // The fix may have changed every line of a small one.
    const moved = (home ?? (added.length === 1 ? added[0] : undefined))?.change;
    if (!moved) continue;
    const target = posix.relative(posix.dirname(`/${change.path}`), `/${moved.path}`);
    // Windows keeps links for administrators, so there a copy has to do.
    const next = process.platform === 'win32' ? moved.after : await snapshots.store(target, LINK);
    links.push({ path: change.path, expected: null, next });
  }
  return links;
}

/** Tells whether most of the lines that a file has lost are new in one of these. */
export function movedInto(targets: Source[]): (source: Source) => boolean {
  const gained = new Set(targets.flatMap(({ before, after }) => linesOnlyIn(after, before)));
  return ({ before, after }) => {
    const lost = gained.size > 0 ? linesOnlyIn(before, after) : [];
    return lost.filter((line) => gained.has(line)).length > Math.max(1, lost.length / 2);
  };
}

function linesOnlyIn(text: string, other: string): string[] {
  const others = new Set(linesOf(other));
  return linesOf(text).filter((line) => !others.has(line));
}

function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => (/\w/.test(line) ? line.trim() : []));
}

/** A changed file that is source, in whole or in part. The texts are empty unless it is code or a shared file. */
export interface Source {
  change: TreeChange;
  before: string;
  after: string;
}
