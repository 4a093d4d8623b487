import { posix } from 'node:path';
import type { Guard } from '../guard.ts';
import { type Classifier, inWorkspace } from './classify.ts';
import { CODE, mayBeMisnamed, readsLikeTest } from './roles.ts';

const MOST_FILES = 2000;
const ASSERTS = /\b(expect|describe|it|test)\(|\bassert|\btesting\.[TBM]\b|#\[test\]/;
const IMPORT =
  /^(?!\s*(\/\/|#|\*)).*(\b(import|require|from|use|mod|include|source|open|join|Path|URL|read\w*)\b|^\s*(\. |"[\w./-]+"$)).*/gm;

/** Each guard's latest answers. The search is the same for every check of a run. */
const answers = new WeakMap<Guard, Map<string, Promise<boolean>>>();

/**
 * Whether a file with a test's name is source all the same, as `src/fixtures/league.js` may be: other source loads it,
 * or it is what a test is named for. `tree` is the snapshot to judge by.
 */
export function isMisnamedSource(guard: Guard, tree: string, path: string, roleOf: Classifier): Promise<boolean> {
  if (!mayBeMisnamed(inWorkspace(guard.site, path))) return Promise.resolve(false);
  const known = answers.get(guard) ?? new Map<string, Promise<boolean>>();
  const answer = known.get(`${tree} ${path}`) ?? search(guard, tree, path, roleOf);
  answers.set(guard, known.set(`${tree} ${path}`, answer));
  return answer;
}

async function search({ snapshots }: Guard, tree: string, path: string, roleOf: Classifier): Promise<boolean> {
  const read = async (file: string) => (await snapshots.readFile(tree, file))?.toString() ?? '';
  const own = CODE.test(path) ? await read(path) : '';
  if (readsLikeTest(path, own) || (ASSERTS.test(own) && !path.endsWith('.rs'))) return false;

  const code = [...(await snapshots.entries(tree)).keys()].filter((file) => CODE.test(file) && file !== path);
  const sources = code.filter((file) => roleOf(file) === undefined);
  const namesakes = code.filter((file) => subjectOf(file) === stemOf(path));
  const isTested = namesakes.length > 0 && namesakes.every((file) => subjectOf(file) !== stemOf(file));
  if (isTested && /^\s*(def|class|func|(pub )?fn)\b|\bfunction\b|=>/m.test(own)) return true;

  // A file that is loaded by a neighbour is source if that neighbour is.
  const neighbours = code.filter((file) => posix.dirname(file) === posix.dirname(path) && roleOf(file) === 'test');
  const wanted = [path];
  for (const target of wanted) {
    for (const file of neighbours.filter((each) => !wanted.includes(each))) {
      if (loads(file, await read(file), target)) wanted.push(file);
    }
  }
  for (const file of sources.slice(0, MOST_FILES)) {
    const text = await read(file);
    if (wanted.some((target) => loads(file, text, target))) return true;
  }
  return false;
}

/** By the words of its import lines, which serves for every language at once. */
export function loads(file: string, text: string, target: string): boolean {
  const [folder, stem] = [posix.basename(posix.dirname(target)), stemOf(target)];
  const isBeside = posix.dirname(file) === posix.dirname(target);
  const byFolder = /^(index|__init__|mod)$/.test(stem) || target.endsWith('.go');
  if (!text.includes(byFolder ? folder : stem) || (isBeside && byFolder)) return false;
  return (text.replace(/#\[cfg\(test\)\][\s\S]*?[;}]/g, '').match(IMPORT) ?? []).some((line) => {
    const words = line.split(/[^\w-]+/);
    return (byFolder || words.includes(stem)) && (isBeside || folder === '.' || words.includes(folder));
  });
}

function stemOf(path: string): string {
  return posix.parse(path).name;
}

/** `league` for `league.test.js`, `test_league.py` and `league.js` alike. */
function subjectOf(path: string): string {
  return stemOf(path).replace(/^test_|[._-](test|spec)$/, '');
}
