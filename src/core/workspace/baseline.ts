import { tally } from '../model/tally.ts';
import type { Hunk } from './lines.ts';
import { hunksOf, splitLines } from './lines.ts';
import { sameEntry } from './objects/trees.ts';
import type { Entries, Entry, Snapshots, TreeChange } from './snapshots.ts';

/** What the work is judged against. Nothing else may change these trees, and no maker's work enters them unaccepted. */
export interface Baseline {
  /** The files as they were when the work began, with the person's edits since. The originals come from here. */
  readonly tree: string;
  /** The same, with the work that has been accepted since, such as earlier items of a checklist. */
  readonly accepted: string;
  /** `stillToLand`: the edits were made in a copy, and must reach the person's folder along with the maker's. */
  addUserEdits(edits: readonly TreeChange[], stillToLand?: boolean): Promise<void>;
  acceptWork(tree: string): void;
}

type Trees = Pick<Baseline, 'tree' | 'accepted'>;

export function openBaseline(snapshots: Snapshots, first: Trees, onMove: (trees: Trees) => void): Baseline {
  let { tree, accepted } = first;
  return {
    get tree() {
      return tree;
    },
    get accepted() {
      return accepted;
    },
    async addUserEdits(edits, stillToLand = false) {
      if (edits.length === 0) return;
      tree = await withUserEdits(snapshots, tree, edits);
      if (!stillToLand) accepted = await withUserEdits(snapshots, accepted, edits);
      onMove({ tree, accepted });
    },
    acceptWork(work) {
      accepted = work;
      onMove({ tree, accepted });
    },
  };
}

/** Applies a person's edits to a tree as patches, so that a maker's changes to the same files stay out of it. */
export async function withUserEdits(snapshots: Snapshots, tree: string, edits: readonly TreeChange[]): Promise<string> {
  const paths = edits.map(({ path }) => path);
  const known = await snapshots.entries(tree, paths);
  const entries: Entries = new Map();
  for (const edit of edits) {
    const original = entries.has(edit.path) ? entries.get(edit.path) : known.get(edit.path);
    entries.set(edit.path, await patched(snapshots, original ?? null, edit));
  }
  return snapshots.overlay(tree, entries);
}

async function patched({ read, store }: Snapshots, original: Entry | null, { before, after }: TreeChange) {
  if (!before || !after || sameEntry(original, before) || sameEntry(original, after)) return after;
  const [makers, persons] = [await read(before), await read(after)];
  // A few lines of a maker's new file would not be a file that works, so that one is theirs wholly or not at all.
  if (!original) return keepsMakersChange('', `${makers}`, `${persons}`) ? null : after;
  return store(withoutMakersChanges(await read(original), makers, persons), original.mode);
}

/** The person's version, with each of the maker's changes that is still in it taken out again. */
function withoutMakersChanges(original: Buffer, makers: Buffer, persons: Buffer): Buffer {
  const lines = splitLines(makers);
  const [undoing, edits] = [hunksOf(lines, splitLines(original)), hunksOf(lines, splitLines(persons))];
  if (!undoing || !edits) return original;
  let text = '';
  let at = 0;
  for (const { start, end, hunks } of overlapping([...undoing, ...edits])) {
    const version = (side: Hunk[]) =>
      applyHunks(
        lines,
        start,
        end,
        hunks.filter((hunk) => side.includes(hunk)),
      );
    const [was, theirs] = [version(undoing), version(edits)];
    const staysOut = keepsMakersChange(was, version([]), theirs) || theirs === version([]);
    text += lines.slice(at, start).join('') + (staysOut ? was : theirs);
    at = end;
  }
  return Buffer.from(text + lines.slice(at).join(''), 'latin1');
}

/** Groups the hunks that change the same lines, or add lines at the same place. */
function overlapping(hunks: Hunk[]): { start: number; end: number; hunks: Hunk[] }[] {
  const groups: ReturnType<typeof overlapping> = [];
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1);
    if (!last || (hunk.start >= last.end && hunk.end !== last.start)) groups.push({ ...hunk, hunks: [hunk] });
    else Object.assign(last, { end: Math.max(last.end, hunk.end), hunks: [...last.hunks, hunk] });
  }
  return groups;
}

function applyHunks(lines: string[], start: number, end: number, hunks: Hunk[]): string {
  const pieces = hunks.flatMap((hunk, at) => [...lines.slice(hunks[at - 1]?.end ?? start, hunk.start), ...hunk.lines]);
  return [...pieces, ...lines.slice(hunks.at(-1)?.end ?? start, end)].join('');
}

/**
 * Whether the person's text still has something that the maker added, or still lacks what the maker cut. It compares
 * words, or operators where no word changed, so that neither a formatter nor a comment makes a change the person's.
 */
function keepsMakersChange(original: string, makers: string, persons: string): boolean {
  for (const token of [/\w+/g, /[^\w\s'"`;,]/g]) {
    const [was = [], made = [], now = []] = [original, makers, persons].map(
      (text): string[] => text.match(token) ?? [],
    );
    const [inOriginal, inMakers, inPersons] = [tally(was), tally(made), tally(now)];
    const isExtra = (counts: Map<string, number>, each: string) =>
      (counts.get(each) ?? 0) > (inOriginal.get(each) ?? 0);
    const isMissing = (counts: Map<string, number>, each: string) =>
      (counts.get(each) ?? 0) < (inOriginal.get(each) ?? 0);
    const added = made.filter((each) => isExtra(inMakers, each));
    const cut = made.length < was.length ? was.filter((each) => isMissing(inMakers, each)) : [];
    if (added.length + cut.length === 0) continue;
    return added.some((each) => isExtra(inPersons, each)) || cut.some((each) => isMissing(inPersons, each));
  }
  return false;
}
