import { posix } from 'node:path';
import type { Entry } from '../../git/snapshots.ts';
import type { Guard } from '../guard.ts';
import { type Classifier, inWorkspace } from './classify.ts';
import { CODE, mayBeMisnamed, readsLikeTest } from './roles.ts';

const MOST_FILES = 2000;
const ASSERTS = /\b(expect|describe|it|test)\(|\bassert|\btesting\.[TBM]\b/;
const DEFINES_FUNCTION = /^\s*(def|class|func|(pub )?fn)\b|\bfunction\b|=>/m;
const LOADS = /\b(import|require|from|use|mod|include|source|open|join|Path|URL|read\w*)\b|^\s*(\. |"[\w./-]+"$)/;

/** By a file's content id, so that a run reads none twice. */
const importsById = new Map<string, string[][]>();

/**
 * Whether a file with a test's name is source all the same, as `src/fixtures/league.js` may be: other source loads it,
 * or it is what a test is named for. `tree` is the snapshot to judge by.
 */
export async function isMisnamedSource(guard: Guard, tree: string, path: string, roleOf: Classifier): Promise<boolean> {
  const { snapshots, site } = guard;
  const isCode = CODE.test(path);
  if (!mayBeMisnamed(inWorkspace(site, path)) || !(isCode || /(^|\/)specs?\//.test(path))) return false;
  const own = isCode ? `${(await snapshots.readFile(tree, path)) ?? ''}` : '';
  if (readsLikeTest(path, own) || (ASSERTS.test(own) && !path.endsWith('.rs'))) return false;

  const code = [...(await snapshots.entries(tree))].filter(([file]) => CODE.test(file) && file !== path);
  const namesakes = code.map(([file]) => file).filter((file) => subjectOf(file) === stemOf(path));
  const isTested = namesakes.length > 0 && namesakes.every((file) => subjectOf(file) !== stemOf(file));
  if (isTested && DEFINES_FUNCTION.test(own)) return true;

  // A file that a neighbour loads is source if that neighbour is.
  const neighbours = code.filter(([file]) => posix.dirname(file) === posix.dirname(path) && roleOf(file) === 'test');
  const wanted = new Set([path]);
  for (const target of wanted) {
    for (const [file, entry] of neighbours) if (loads(file, await importsOf(guard, entry), target)) wanted.add(file);
  }
  for (const [file, entry] of code.filter(([file]) => roleOf(file) === undefined).slice(0, MOST_FILES)) {
    const imports = await importsOf(guard, entry);
    if ([...wanted].some((target) => loads(file, imports, target))) return true;
  }
  return false;
}

/** The words of each line that may load a file, which serves for every language at once. */
async function importsOf({ snapshots }: Guard, entry: Entry): Promise<string[][]> {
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
  const [folder, stem] = [posix.basename(posix.dirname(target)), stemOf(target)];
  const isBeside = posix.dirname(file) === posix.dirname(target);
  if (/^(index|__init__|mod)$/.test(stem) || target.endsWith('.go')) {
    return !isBeside && imports.some((words) => words.includes(folder));
  }
  return imports.some((words) => words.includes(stem) && (isBeside || folder === '.' || words.includes(folder)));
}

function stemOf(path: string): string {
  return posix.parse(path).name;
}

/** `league` for `league.test.js`, `test_league.py` and `league.js` alike. */
function subjectOf(path: string): string {
  return stemOf(path).replace(/^test_|[._-](test|spec)$/, '');
}
