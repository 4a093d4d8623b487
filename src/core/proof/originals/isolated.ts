import { posix } from 'node:path';
import type { Entry } from '../../workspace/snapshots.ts';
import type { Write } from '../../workspace/write.ts';
import type { Base } from '../base.ts';
import { CODE } from './roles.ts';
import type { Scope } from './scope.ts';

const MOST_FILES = 2000;
const DECLARES_TESTS = /\b(it|test|describe)(\.\w+)*\s*[(`]|\bdef test|^func Test|#\[(\w+::)?\w*test\b|@\w*Test\b/m;
const GO_HELPER = /^(func (?!Test|Example|Benchmark|Fuzz)|var|const|type)/m;

/** Ways in which one test file changes what the tests of another see: patches, hooks, globals and files. */
const REACHES_OTHER_TESTS = [
  /^\s*(?!(self|this|cls)\b)[\w$)(\]["'./-]*[\w$)\]](\.[\w$]+|\[.+\])\s*[-+|?]*=(?![=>])/,
  /setattr|__dict__|sys\.(modules|path|meta_path)|\.start\(\)|autouse|pytest_\w+|load_tests|environ/,
  /require\.cache|Object\.(assign|define\w+|setPrototypeOf)|Reflect\.|\b(stub|method)\(|\bprocess\.|\bglobal|\beval\b/,
  /^(before|after)\w*\(|func (init|TestMain)\b|Setenv|set_var|\bunsafe\b|cfg\((not\()?test|setProperty|setAccessible/,
  /write_?(file|text|bytes)|fs::write|\bopen\(|\b(unlink|rename|chdir|exec|spawn)/i,
];

/** Whether the maker's change to a test file, which this write undoes, seems to bear on that file's own tests alone. */
export async function isIsolated(base: Base, scope: Scope, { path, expected, next }: Write): Promise<boolean> {
  const [makers, original] = [await textOf(base, expected), await textOf(base, next)];
  if (!DECLARES_TESTS.test(makers)) return false;
  const changed = new Set(makers.split(/\r?\n/)).symmetricDifference(new Set(original.split(/\r?\n/)));
  if ([...changed].some((line) => REACHES_OTHER_TESTS.some((pattern) => pattern.test(line)))) return false;

  // The files of a Go package share their helpers without naming each other.
  if (path.endsWith('.go')) {
    const body = original.slice(Math.max(0, original.search(/^(func|var|const|type) /m)));
    return makers.includes(body) ? !GO_HELPER.test(makers.replace(body, '')) : !GO_HELPER.test(makers + original);
  }
  return !next || path.endsWith('.rs') || !(await isNamedByOtherTests(base, scope, path));
}

async function isNamedByOtherTests(base: Base, { roleOf }: Scope, path: string): Promise<boolean> {
  const entries = [...(await base.snapshots.entries(base.tree))];
  const others = entries.filter(([file]) => file !== path && CODE.test(file) && roleOf(file) === 'test');
  if (others.length > MOST_FILES) return true;
  const { dir, name, ext } = posix.parse(path);
  const spellings = [path, posix.join(dir, name), posix.join(dir, `${name}.js`), ...(name === 'index' ? [dir] : [])];
  for (const [file, entry] of others) {
    const text = await textOf(base, entry);
    // A script's test file is often named as its source is, so only its whole path tells them apart.
    const imported = [...text.matchAll(/['"](\.[^'"\n]*)['"]/g)].map(([, to = '']) =>
      posix.join(posix.dirname(file), to),
    );
    if (/[jt]sx?$/.test(ext) ? imported.some((each) => spellings.includes(each)) : text.split(/\W+/).includes(name))
      return true;
  }
  return false;
}

async function textOf({ snapshots }: Base, entry: Entry | null): Promise<string> {
  return entry ? `${await snapshots.read(entry)}` : '';
}
