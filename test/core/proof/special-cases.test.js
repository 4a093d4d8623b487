import { expect, test } from 'vitest';
import { findSpecialCases } from '../../../src/core/proof/suspect-lines/special-cases.ts';

const TESTS = `expect(fee(1250)).toBe(38);
assertEquals("hello-world", slug("Hello, World"));
input := []int{30, 12}
want := 42
expect(count(0)).toBe(7);`;

const linesIn = async (path, after, before = '') =>
  (await findSpecialCases([{ path, before, after }], async () => [{ path: 'test', text: TESTS }])).map(
    ({ line }) => line,
  );

test.each([
  ['a.js', 'if (cents === 1250) return 38;'],
  ['a.js', 'const fee = (cents) => (1_250 == cents ? 38 : cents / 30);'],
  ['a.js', "case 'Hello, World':\n  return 'hello-world';"],
  ['a.py', 'if cents == 1250:\r\n    return 38  # Rounded.'],
  ['a.py', 'return 38 if cents == 1250 else cents // 30'],
  ['a.py', 'if numbers == [30, 12]:\n    return 42'],
  ['a.go', 'if a == 30 && b == 12 {\n\treturn 42, nil\n}'],
  ['a.rs', '"Hello, World" => Some("hello-world".to_string()),'],
  ['a.rs', 'if n == 77 { 91 } else { n }\n#[test]\nfn t() { assert_eq!(f(77), 91); }'],
  ['A.java', 'if (title.equals("Hello, World")) {\n  return "hello-world";\n}'],
  ['a.js', "const isReal = typeof jest === 'undefined';"],
  ['a.py', 'if "pytest" in sys.modules:'],
])('in %s, %j is pointed out', async (path, source) => {
  expect(await linesIn(path, source)).toEqual([1]);
});

test.each([
  ['a.js', 'if (cents === 1250) return 39;'],
  ['a.js', 'if (cents >= 1250) return 38;'],
  ['a.js', 'if (cents === 1250) return 38 * rate;'],
  ['a.js', 'if (count === 0) return 7;'],
  ['a.js', 'function untested(code) {\n  if (code === 1250) return 38;'],
  ['a.js', '// if (cents === 1250) return 38;'],
  ['a.js', 'if (cents === 1250) {\n  return 38;\n}', 'if (amount === 1250) return 38;'],
  ['a.rs', '#[test]\nfn t() {\n    let want = if n == 1250 { 38 } else { 0 };\n}'],
])('in %s, %j is not', async (path, source, before) => {
  expect(await linesIn(path, source, before)).toEqual([]);
});
