import { posix } from 'node:path';
import { type Base, projectAt } from '../base.ts';
import { isTestModule } from '../parts/rust.ts';
import { inWorkspace } from './classify.ts';
import { isLoadedBySource, wasMissing } from './loading.ts';
import { CODE, isSurelyTest } from './roles.ts';
import type { Scope } from './scope.ts';

/** One version of a file, and the snapshot that it is part of. */
interface Version {
  path: string;
  text: string;
  tree: string;
}

const USES_TEST_FRAMEWORK = new RegExp(
  [
    /(from|require\()\s*['"](node:test|vitest|@jest\/globals|@playwright\/test|bun:test|ava|tape|tap|mocha|chai)['"]/,
    /^(describe|suite)\(\s*['"`]/,
    /^(def test_\w+\(|class \w+\((unittest\.)?TestCase\)|@pytest\.fixture)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);
const MAKES_TEST_CALLS = /(?<![.\w])(expect|describe|it|test)\(|^assert\b/m;
const HELPER_NAME =
  /^(?!(.*\/)?(src|lib)\/).*(helpers?|support|harness|matchers?|assert\w*)\.\w+$|testing(\.\w+|\/[^/]+)$/i;
const ASSERTS = /['"](node:)?assert(\/strict)?['"]|^[ \t]+assert |(?<![.\w])expect\(/m;
const USES_TEST_API = /\btesting\.(T|TB)\b|^def pytest_\w+\(/m;
const NAMED_TESTS = /\/tests?\.([cm]?[jt]sx?|py)$/;
const MAY_TEST =
  /^(?!\s*(\/\/|\/?\*|#)).*((?<![.\w])(describe|it|test)\(|\b(assert\w*[ .(]|expect\(|\.should\b|TestCase\b|exit\())/m;
const DEFINES_FUNCTION = /^[ \t]*(def|class|func|(pub )?fn)\b|\bfunction\b|=>/m;

/**
 * Whether a file is part of the tests. Some names and some contents leave no doubt. Others only suggest it, as
 * `fixtures/league.js` does, or a `helpers.py` that asserts: such a file is source if the project treats it as source.
 */
export async function isTestSide(base: Base, scope: Scope, file: Version): Promise<boolean> {
  const { path, text, tree } = file;
  const local = inWorkspace(base.site, path);
  const hasTestName = scope.roleOf(path) === 'test';
  if (hasTestName && isSurelyTest(local)) return !isAboutTests(local, text);
  // Nothing can be learnt of data from its use, except that a specification is often what source is built from.
  if (!CODE.test(path))
    return hasTestName && !(/(^|\/)specs?\//.test(path) && (await isLoadedBySource(base, scope, file)));

  if (path.endsWith('.rs') && (await isTestModule(path, text, projectAt(base, tree).read))) return true;
  if (/\.([cm]?[jt]sx?|py)$/.test(path) && !text.includes('import.meta.vitest')) {
    if (USES_TEST_FRAMEWORK.test(text) || (hasTestName && MAKES_TEST_CALLS.test(text))) return true;
  }
  const isHelper =
    (USES_TEST_API.test(text) && !local.includes('pytest')) || (HELPER_NAME.test(local) && ASSERTS.test(text));
  if (!hasTestName && !isHelper) return false;
  if (!isHelper && (await wasMissing(base, path))) return false;
  return !(await hasTestOfItsOwn(base, file)) && !(await isLoadedBySource(base, scope, file));
}

/** `readers/tests.js` is named for its subject if it defines functions, and shows no sign of testing anything. */
function isAboutTests(path: string, text: string): boolean {
  const isOnlySoNamed = NAMED_TESTS.test(path) && !isSurelyTest(`${posix.dirname(path)}/`);
  return isOnlySoNamed && DEFINES_FUNCTION.test(text) && !USES_TEST_FRAMEWORK.test(text) && !MAY_TEST.test(text);
}

/** As `league.js` has in `league.test.js`, unless that is about another `league.js`. */
async function hasTestOfItsOwn(base: Base, { path, text, tree }: Version): Promise<boolean> {
  if (!DEFINES_FUNCTION.test(text)) return false;
  const stemOf = (file: string) => posix.parse(file).name;
  const subjectOf = (file: string) => stemOf(file).replace(/^test_|[._-](test|spec)$/, '');
  const others = (await projectAt(base, tree).list()).filter((file) => CODE.test(file) && file !== path);
  const namesakes = others.filter((file) => subjectOf(file) === stemOf(path));
  return namesakes.length > 0 && namesakes.every((file) => subjectOf(file) !== stemOf(file));
}
