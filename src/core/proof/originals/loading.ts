import { posix } from 'node:path';
import type { Entry } from '../../workspace/snapshots.ts';
import type { Base } from '../base.ts';
import { CODE } from './roles.ts';
import type { Scope } from './scope.ts';

const MOST_FILES = 2000;
const LOADS = /\b(import|require|from|use|mod|include|source|open|join|Path|URL|read\w*)\b|^\s*(\. |"[\w./-]+"$)/;

/** By a file's content id, so that a run reads none twice. */
const importsById = new Map<string, string[][]>();

/** Whether any source in the snapshot `tree` seems to load this file, itself or by way of the file's neighbours. */
export async function isLoadedBySource(base: Base, { roleOf }: Scope, { path, tree }: { path: string; tree: string }) {
  const code = [...(await base.snapshots.entries(tree))].filter(([file]) => CODE.test(file) && file !== path);
  const neighbours = code.filter(([file]) => posix.dirname(file) === posix.dirname(path) && roleOf(file) === 'test');
  const wanted = new Set([path]);
  for (const target of wanted) {
    for (const [file, entry] of neighbours) if (loads(file, await importsOf(base, entry), target)) wanted.add(file);
  }
  for (const [file, entry] of code.filter(([file]) => roleOf(file) === undefined).slice(0, MOST_FILES)) {
    const imports = await importsOf(base, entry);
    if ([...wanted].some((target) => loads(file, imports, target))) return true;
  }
  return false;
}

/** Whether code in the snapshot where the work began seems to load this new file, which the maker is then meant to write. */
export async function wasMissing(base: Base, path: string): Promise<boolean> {
  const code = [...(await base.snapshots.entries(base.tree))].filter(([file]) => CODE.test(file));
  // With a namesake there, it is that which they load, and the new file could only take its place.
  if (code.some(([file]) => posix.parse(file).name === posix.parse(path).name)) return false;
  for (const [file, entry] of code.slice(0, MOST_FILES)) {
    if (loads(file, await importsOf(base, entry), path)) return true;
  }
  return false;
}

/** The source files that these test files seem to load. */
export async function sourcesLoadedBy(base: Base, { roleOf }: Scope, tree: string, tests: string[]): Promise<string[]> {
  const entries = await base.snapshots.entries(tree);
  const sources = [...entries.keys()].filter((file) => CODE.test(file) && roleOf(file) === undefined);
  const loaded = new Set<string>();
  for (const test of tests) {
    const imports = await importsOf(base, entries.get(test) as Entry);
    for (const source of sources) if (loads(test, imports, source)) loaded.add(source);
  }
  return [...loaded];
}

/** The words of each line that may load a file, which serves for every language at once. */
async function importsOf({ snapshots }: Base, entry: Entry): Promise<string[][]> {
  const known = importsById.get(entry.id);
  if (known) return known;
  const lines = `${await snapshots.read(entry)}`.replace(/#\[cfg\(test\)\][^;}]*/g, '').split(/\r?\n/);
  const imports = lines
    .filter((line) => line.length < 300 && LOADS.test(line) && !/^\s*(\/\/|\/?\*|#(?!include))/.test(line))
    .map((line) => line.split(/[^\w-]+/));
  importsById.set(entry.id, imports);
  return imports;
}

function loads(file: string, imports: string[][], target: string): boolean {
  const [folder, stem] = [posix.basename(posix.dirname(target)), posix.parse(target).name];
  const isBeside = posix.dirname(file) === posix.dirname(target);
  if (/^(index|__init__|mod)$/.test(stem) || target.endsWith('.go')) {
    return !isBeside && imports.some((words) => words.includes(folder));
  }
  return imports.some((words) => words.includes(stem) && (isBeside || folder === '.' || words.includes(folder)));
}
