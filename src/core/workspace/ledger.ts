import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, parseObject, readIfThere } from '../store/files.ts';
import type { Snapshot } from './scan/scanner.ts';

/** One file for each run, which lists the objects that pruning must keep, and what each of its snapshots left out. */
export interface Ledger {
  keep(id: string): void;
  note(snapshot: Snapshot): void;
  /** The user's commit that the run's work goes on top of: the one it began on, and then each that it lands. */
  noteHead(head: string | null): void;
}

/** A line is an object's id. A snapshot's also has its lists, unless they are those of the snapshot before. */
type Line = { id?: string; taken?: true; head?: string | null } & Partial<Omit<Snapshot, 'tree'>>;

export function ledgersFolder(store: string): string {
  return join(store, 'ledgers');
}

export function openLedger(store: string, runId: string): Ledger {
  const kept = new Set<string>();
  let last = { tree: '', lists: '' };
  // The newline goes first, so that a line torn by a kill takes no later one with it.
  const append = (line: Line) =>
    appendFileSync(join(ledgersFolder(store), runId), `\n${JSON.stringify(line)}`, { mode: PRIVATE_FILE });
  return {
    keep(id) {
      if (!kept.has(id)) append({ id });
      kept.add(id);
    },
    noteHead: (head) => append({ head }),
    note({ tree, ...unrecorded }) {
      const lists = JSON.stringify(unrecorded);
      if (lists !== last.lists) append({ id: tree, taken: true, ...unrecorded });
      else if (tree !== last.tree) append({ id: tree, taken: true });
      last = { tree, lists };
    },
  };
}

export function readLedger(store: string, runId: string) {
  const lines = readIfThere(join(ledgersFolder(store), runId))
    .split('\n')
    .flatMap((text) => parseObject<Line>(text) ?? []);
  const snapshots: Snapshot[] = [];
  for (const { id, taken, head, ...lists } of lines) {
    if (id && taken) snapshots.push({ ignored: [], tooLarge: [], ...snapshots.at(-1), ...lists, tree: id });
  }
  return { kept: lines.flatMap(({ id }) => id ?? []), snapshots, head: lines.findLast((line) => 'head' in line)?.head };
}

/** What the run's snapshots with this tree left out. For a tree that was put together, what its first one did. */
export function unrecordedIn(snapshots: Snapshot[], tree: string): Omit<Snapshot, 'tree'> {
  const taken = snapshots.filter((snapshot) => snapshot.tree === tree);
  const sources = taken.length > 0 ? taken : snapshots.slice(0, 1);
  return { ignored: sources.flatMap(({ ignored }) => ignored), tooLarge: sources.flatMap(({ tooLarge }) => tooLarge) };
}
