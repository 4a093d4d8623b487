import { existsSync, mkdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { pathInRoot, slashed } from '../../process/paths.ts';
import { LINK, onDisk } from '../disk.ts';
import { isWindows } from '../git.ts';
import { decodeName, encodePath } from '../names.ts';
import type { Snapshots } from '../snapshots.ts';
import type { Recorded } from './contents.ts';
import { rawNamesIn, removeAll } from './folders.ts';
import type { Relocation } from './relocate.ts';

/** The folders above a copy. They hold links to what the project reaches with `../`. */
export const SURROUNDINGS = ['_', '_', '_'];

const MANIFEST = /(^|\/)(Cargo\.toml|go\.(mod|work)|package\.json|pyproject\.toml|tsconfig[^/]*\.json)$/;
const UPWARD_PATH = /(?<=["'\s:])(\.\.\/)+[\w@][\w@./-]*/g;

/** The folder that holds a copy, its surroundings, and what is known about it. */
export function slotOf(copy: string): string {
  return resolve(copy, '..', ...SURROUNDINGS.map(() => '..'));
}

/** Where the copy of an ignored link points: into the copy if the link points into the project, and else where it does. */
export function mirroredTarget(workTree: string, path: string, relocate: Relocation): string {
  const target = decodeName(readlinkSync(onDisk(workTree, path), 'buffer'));
  if (!isAbsolute(target) && !leadsOut(path, target)) return target;
  const absolute = resolve(workTree, dirname(path), target);
  return relocate.path(absolute) ?? absolute;
}

/** Windows lets anyone make a junction, which needs an absolute path to a folder. `original` tells which kind it is. */
export function makeLink(target: string, file: Buffer | string, original: Buffer | string): void {
  const isFolder = isWindows && statSync(original, { throwIfNoEntry: false })?.isDirectory();
  symlinkSync(encodePath(target), file, isFolder ? (isAbsolute(target) ? 'junction' : 'dir') : 'file');
}

/**
 * A recorded link or a manifest's `../library` cannot be rewritten, since the copy must hold exactly its tree.
 * So a link to the real thing is put at the place that it names.
 */
export async function linkSurroundings(
  copy: string,
  source: Snapshots,
  recorded: Map<string, Recorded>,
  relocate: Relocation,
): Promise<void> {
  const top = resolve(copy, ...SURROUNDINGS.map(() => '..'));
  for (let kept = copy; kept !== top; kept = dirname(kept))
    for (const other of rawNamesIn(dirname(kept), '').map((name) => join(dirname(kept), name)))
      if (other !== kept) await removeAll(other);

  const linked = [copy];
  for (const path of (await outwardPaths(source, recorded)).sort()) {
    const [place, real] = [resolve(copy, path), resolve(source.root, path)];
    const overlaps = (other: string) => (pathInRoot(other, place) ?? pathInRoot(place, other)) !== undefined;
    if (!pathInRoot(top, place) || linked.some(overlaps) || !existsSync(real)) continue;
    mkdirSync(dirname(place), { recursive: true });
    makeLink(relocate.path(real) ?? real, place, real);
    linked.push(place);
  }
}

/** Refuses a recorded link that would lead from the copy to the person's files, or to nothing. */
export async function checkRecordedLinks(source: Snapshots, recorded: Map<string, Recorded>, relocate: Relocation) {
  for (const [path, { entry }] of recorded) {
    if (entry.mode !== LINK) continue;
    const target = (await source.read(entry)).toString();
    if (relocate.path(target)) throw new Refusal('no-copy', `the link ${path} names the project by its absolute path`);
    const outward = leadsOut(path, target);
    if (outward?.startsWith('../'.repeat(SURROUNDINGS.length + 1)) && existsSync(resolve(source.root, outward)))
      throw new Refusal('no-copy', `the link ${path} leads more than ${SURROUNDINGS.length} folders above the project`);
  }
}

async function outwardPaths(source: Snapshots, recorded: Map<string, Recorded>): Promise<string[]> {
  const naming = [...recorded].filter(([path, { entry }]) => entry.mode === LINK || MANIFEST.test(path));
  const found = naming.map(async ([path, { entry }]) => {
    const text = (await source.read(entry)).toString();
    const targets = entry.mode === LINK ? [text] : (text.match(UPWARD_PATH) ?? []);
    return targets.flatMap((target) => leadsOut(path, target) ?? []);
  });
  return (await Promise.all(found)).flat();
}

/** A relative target as seen from the top of the project, if it lies outside. */
function leadsOut(path: string, target: string): string | undefined {
  const fromTop = posix.join(posix.dirname(path), slashed(target));
  return !isAbsolute(target) && /^\.\.(\/|$)/.test(fromTop) ? fromTop : undefined;
}
