import { isObject } from '../../readers/json.ts';
import type { UnplacedProblem } from '../problem.ts';
import { CONDITION_KINDS, kindsIn } from '../schema/conditions.ts';
import { conditionForms, formsAt, keysOf } from '../schema/outline.ts';
import { code } from '../values/mistake.ts';
import { fold, nearest } from '../values/nearest.ts';
import { alternatives } from '../values/words.ts';
import { quoteLine } from './edits.ts';
import { headOf, type LoopSource, locateNode, type Path, valueAtPath } from './locate.ts';

/** What people call these keys elsewhere. */
const SYNONYMS: Record<string, string[]> = {
  done: ['until', 'conditions', 'checks', 'donewhen', 'verify'],
  goal: ['prompt', 'task', 'description'],
  caps: ['limits', 'budget'],
  agent: ['maker'],
  use: ['name'],
  turns: ['iterations', 'runs', 'rounds', 'attempts'],
  cost: ['budget', 'budgetusd', 'costusd', 'usd', 'spend'],
  time: ['duration', 'timeout'],
  run: ['command', 'cmd', 'script', 'test', 'shell', 'exec'],
  http: ['url'],
  file: ['path', 'exists'],
  atLeast: ['min', 'minimum', 'threshold'],
  atMost: ['max', 'maximum'],
  cwd: ['dir', 'directory', 'workingdirectory'],
  matches: ['regex', 'pattern'],
};

const SECTIONS = ['caps', 'agent', 'schedule'];

/** Says what each unknown key of the mapping at `path` was probably meant to be. */
export function explainUnknownKeys(source: LoopSource, root: unknown, path: Path, keys: string[]): UnplacedProblem[] {
  const known = keysAt(path, root);
  const mapping = valueAtPath(root, path);
  const isCondition = path[0] === 'done';
  const lacksKind = isCondition && isObject(mapping) && kindsIn(mapping).length === 0;
  const unknown = keys.filter((key) => !known.includes(key));
  if (lacksKind && unknown.length === 0) {
    const message = `This condition needs one of ${alternatives(CONDITION_KINDS)}. Is it meant as part of the one above?`;
    return [{ ...headOf(source, locateNode(source, path)), message }];
  }

  return unknown.map((key) => {
    const span = headOf(source, locateNode(source, [...path, key]));
    const start = `Unknown key ${code(key)}.`;
    if (isCondition && key.includes(' ') && !likelyKey(key.replaceAll(' ', ''), known)) {
      const message = 'YAML reads the `: ` in this command as the end of a key. Put the command in quotes.';
      return { ...span, message, fix: quoteLine(source.text, span.start) };
    }
    const spaced = key.replace(/^-(?=\w)|(?<=^\w+):(?=\S)/, '$& ');
    if (spaced !== key) {
      const fix = { ...span, title: 'Add the space', text: spaced };
      return { ...span, message: `${start} YAML needs a space here: ${code(spaced)}.`, fix };
    }
    const home = homeOf(key, path, lacksKind);
    const meant = likelyKey(key.replaceAll(' ', ''), known);
    if (home && !(meant && SYNONYMS[meant]?.includes(fold(key)))) return { ...span, message: `${start} ${home}` };
    if (meant) {
      const fix = { ...span, title: `Change to ${meant}`, text: meant };
      return { ...span, message: `${start} Did you mean \`${meant}\`?`, fix };
    }
    const section = path.length === 0 ? sectionFor(key) : undefined;
    return { ...span, message: `${start} ${section ?? `Use ${alternatives(lacksKind ? CONDITION_KINDS : known)}.`}` };
  });
}

function keysAt(path: Path, root: unknown): string[] {
  return [...new Set(formsAt(path, root).flatMap((form) => [...keysOf(form).keys()]))];
}

function likelyKey(key: string, known: string[]): string | undefined {
  const spellings = [fold(key), fold(key).replace(/^max/, '')];
  const synonym = known.find((name) => spellings.some((word) => SYNONYMS[name]?.includes(word)));
  return synonym ?? spellings.map((word) => nearest(word, known)).find(Boolean);
}

/** Where a key that is spelt right, but is in the wrong place, belongs. */
function homeOf(key: string, path: Path, lacksKind: boolean): string | undefined {
  if (path.length > 0 && keysAt([], undefined).includes(key)) return 'It belongs at the top level, not indented.';
  if (path.length === 0 && key === 'name') return 'A loop is named by its file.';
  if (path.length === 0 && conditionForms().has(key)) return 'A condition is an item of the `done` list.';
  if (path[0] !== 'done' || lacksKind) return undefined;
  const kinds = [...conditionForms()].filter(([, form]) => keysOf(form).has(key)).map(([kind]) => code(kind));
  return kinds.length > 0 ? `It goes with ${alternatives(kinds)} conditions.` : undefined;
}

function sectionFor(key: string): string | undefined {
  for (const section of SECTIONS) {
    const meant = likelyKey(key, keysAt([section], undefined));
    if (meant) return `Did you mean \`${section}: { ${meant}: ... }\`?`;
  }
  return undefined;
}
