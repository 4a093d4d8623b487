// What a run left in the state folder, read without the code under test.
import { existsSync, globSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../support/scratch.js';

const inside = (folder) => (existsSync(folder) ? readdirSync(folder).sort() : []).map((name) => join(folder, name));

export function treeFoldersOf({ env }) {
  return inside(join(env.DONEWHEN_HOME, 'trees'));
}

/** Oldest first. */
export function runFoldersOf(donewhen) {
  return treeFoldersOf(donewhen).flatMap((tree) => inside(join(tree, 'runs')));
}

/** The events of the latest run so far. */
export function journalOf(donewhen) {
  const folder = runFoldersOf(donewhen).at(-1);
  return folder ? linesOf(folder, 'journal.jsonl').map((line) => JSON.parse(line)) : [];
}

/** The whole lines of a file that need not exist yet. */
export function linesOf(folder, name) {
  return existsSync(join(folder, name)) ? readText(folder, name).split('\n').slice(0, -1) : [];
}

/** The copies that nobody else may use. None is left once every run has ended, unless it holds work that was not saved. */
export function leasedCopies({ env }) {
  return globSync('copies/*/lease.json', { cwd: env.DONEWHEN_HOME });
}
