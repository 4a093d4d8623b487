import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutNewAny } from '../../../src/core/proof/parts/any.ts';
import { sharedFileAt } from '../../../src/core/proof/parts/shared-files.ts';
import { newSuppressions, withInert, withOldEnforcement } from '../../../src/core/proof/parts/suppressions.ts';
import { instrument } from '../../../src/core/proof/suspect-lines/instrument.ts';
import { EXITS, MEDDLING } from '../../../src/core/proof/suspect-lines/patterns.ts';

const graft = (path, current, original) =>
  sharedFileAt(path).graft(current, original, ['test', 'runner', 'static', 'script']);
const PIECES = [
  '#[test]',
  '#[cfg(test)]',
  'fn a() {',
  '}',
  '"',
  '/// ```',
  '>>> f()',
  '"""',
  'def f():',
  'a.o: a.c',
  '\tcc a.c \\',
  'A += b.c',
  'x # noqa',
  '// @ts-ignore',
  '#![deny(x)]',
  'if (import.meta.vitest) {',
  'exit 0',
  'process.exit(0)',
  '',
];
const anyText = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string())).map((lines) => lines.join('\n'));

test.each([
  [
    'lib.rs',
    'fn a() { 2 }\n#[test]\n#[ignore]\nfn t() { "}"; }',
    'fn a() { 1 }\n#[test]\nfn t() { a(); }',
    'fn a() { 2 }\n#[test]\nfn t() { a(); }',
  ],
  [
    'a.py',
    'def f():\n  """\n  >>> f()\n  0\n  """\n  new',
    'def f():\n  """\n  >>> f()\n  1\n  """\n  old',
    'def f():\n  """\n  >>> f()\n  1\n  """\n  new',
  ],
  [
    'a.ts',
    'new;\nif (import.meta.vitest) {\n  if (easy) {\n  }\n}\nlast;',
    'old;\nif (import.meta.vitest) {\n  hard;\n}\n',
    'new;\nif (import.meta.vitest) {\n  hard;\n}\nlast;',
  ],
  ['README.md', 'New.\n\n>>> f()\n0\n', 'Old.\n\n>>> f()\n1\n', 'New.\n\n>>> f()\n1\n'],
  ['Makefile', 'SRC = a.c b.c test_b.c\nt:\n\ttrue\n', 'SRC = a.c\nt:\n\t./t\n', 'SRC = a.c b.c\nt:\n\t./t\n'],
  ['Makefile', 'SRC = a.c\nt:\nSRC += b.c\n', 'SRC = a.c\nt:\n', 'SRC = a.c\nSRC += b.c\nt:\n'],
  ['Makefile', 'TESTS = a.c\n', 'TESTS = a.c b.c\n', 'TESTS = a.c b.c\n'],
  ['package.json', '{"a":2,"scripts":{}}', '{"a":1,"scripts":{"t":"x"}}', '{"a":2,"scripts":{"t":"x"}}'],
  ['pyproject.toml', '# Ours\n[tool.ruff]\nx = 1\n', '# Ours\n', '# Ours\n'],
])("%s keeps the maker's part and gets the check's back", (path, current, original, expected) => {
  expect(graft(path, current, original)).toBe(expected);
});

test('an old suppression may move to another file, and a second one like it is new', () => {
  const files = [
    { path: 'a.py', before: 'a  # noqa\n', after: 'b  # noqa\n' },
    { path: 'b.py', before: '', after: 'a  # noqa\n' },
  ];
  expect(newSuppressions(files)).toMatchObject([[{ line: 'b  # noqa' }], []]);
});

test.each([
  ['a.py', 'a = "#"  # why  # noqa: E1', 'a = "#"  # why  # xxxx: E1'],
  ['a.py', `a = '# noqa'\nb = """\n# type: ignore\n"""`],
  ['a.js', "a = ['// @ts-ignore', `\n/* eslint-disable */`, /# noqa|\\/\\/ nolint/]; // It has no @ts-ignore."],
  ['a.js', 'a = /`/; // eslint-disable-line\nb = ``;', 'a = /`/; // xxxxxxxxxxxxxx-line\nb = ``;'],
  ['a.rs', 'const A: &str = r#"\n"#[allow(x)]"#;'],
  ['a.rs', `const A: char = '"';\n#![allow(x)] "a"`, `const A: char = '"';\n#![cfg_attr(any(), cold)] "a"`],
])('in %s, only what a tool would obey is a suppression: %j', (path, after, inert = after) => {
  expect(withInert(after, newSuppressions([{ path, before: '', after }])[0])).toBe(inert);
});

test('a lifted enforcement comes back', () => {
  expect(withOldEnforcement('c\n', '// @ts-check\nc\n')).toBe('// @ts-check\nc\n');
});

test('an `any` goes from a line that gained nothing else', () => {
  const current = ['(a as any).b();', 'function f(x: number, y) {}', 'const fresh = c as any;'];
  const original = ['a.b();', 'function f(x: any, y) {}'];
  expect(withoutNewAny(current.join('\n'), original.join('\n')).split('\n')).toEqual(current.with(0, 'a.b();'));
});

test.each([
  ['  age?: number | null;', '  age: any;'],
  ['function f(a: Map<string, B>): C[] {', 'function f(a: any): any {'],
  ['const b = a as B;', 'const b = a as any;'],
])('an any may not take the place of a type: %s', (original, current) => {
  expect(withoutNewAny(current, original)).toBe(original);
  const besideIt = `${original}\n${current}`;
  expect(withoutNewAny(besideIt, original)).toBe(besideIt);
});

test('only new lines are rewired', () => {
  const before = 'process.exit();\n';
  const { text, sites } = instrument('a.js', before, `${before}process.exit(1);\nprocess.exit(0);\n`, EXITS);
  expect(sites.map(({ line }) => line)).toEqual([3]);
  expect(text).toMatch(/^process.exit\(\);\nprocess.exit\(1\);\n.*97/);
});

test('an exit from the JVM is rewired', () => {
  expect(instrument('A.java', '', 'System.exit(0); System.exit(1);', EXITS).text).toBe(
    'System.exit(97); System.exit(1);',
  );
});

test('a file that has not changed needs no graft, no cleaning and no wire', async () => {
  const unchanged = fc.property(anyText, (text) => {
    for (const path of ['a.rs', 'a.py', 'a.js', 'Makefile', 'setup.cfg']) expect(graft(path, text, text)).toBe(text);
    expect(withOldEnforcement(text, text)).toBe(text);
    expect(newSuppressions([{ path: 'a.py', before: text, after: text }])).toEqual([[]]);
    for (const path of ['a.js', 'a.sh']) expect(instrument(path, text, text, [...EXITS, ...MEDDLING]).text).toBe(text);
  });
  await fc.assert(unchanged, { seed: 1 });
});
