import { expect, test } from 'vitest';
import { readProblems } from '../../../src/core/readers/problems.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { needs } from '../../support/toolchains.js';
import { places, printerFor } from './printed.js';

const print = printerFor({
  'types.ts': 'export const a: number = "x";\nexport const b: number = "x";\n',
  'syntax.ts': 'export const a = (;\n',
  'lint.js': 'debugger;\n'.repeat(30),
  'syntax.js': 'const = ;\n',
  'ugly.js': 'let   a\n',
  'eslint.config.mjs': 'export default [{ rules: { "no-debugger": "error" } }];',
  'lint.py': 'import os\nimport sys\nx: int = "a"\n',
  'syntax.py': 'def (:\n',
  'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': 'pub fn a() -> i32 {\n    return 1;\n}\npub fn b() -> i32 {\n    return 1;\n}\n',
  'go.mod': 'module example.com/sample\n\ngo 1.19\n',
  'vet/vet.go': 'package vet\nfunc A(a int) int {\n\ta = a\n\treturn a\n}\n',
  'typo/typo.go': 'package typo\nfunc A() { missing() }\n',
});

test.for([
  ['tsc --noEmit --types "" types.ts', 'tsc', 2, 'types.ts:2'],
  ['tsc --noEmit --types "" --pretty types.ts', 'tsc', 2, 'types.ts:2'],
  ['eslint --color lint.js', 'eslint', 30, 'lint.js:30'],
  ['biome lint lint.js', 'biome', 30, 'lint.js:1'],
  ['biome lint --colors=force lint.js', 'biome', 30, 'lint.js:1'],
  ['prettier --check ugly.js lint.js', 'prettier', 1, 'ugly.js:undefined'],
  ['pyright lint.py', 'pyright', 1, 'lint.py:3'],
  ['ruff check --select F lint.py', 'ruff', 2, 'lint.py:2', 'ruff'],
  ['ruff check --select F --output-format concise lint.py', 'ruff', 2, 'lint.py:2', 'ruff'],
  ['mypy lint.py', 'mypy', 1, 'lint.py:3', 'mypy'],
  ['cargo clippy -- -D warnings', 'clippy', 2, 'lib.rs:5', 'clippy'],
  ['go vet ./vet', 'go', 1, 'vet.go:3', 'go'],
])('counts every problem of `%s`', async ([command, tool, count, place, toolchain], context) => {
  if (toolchain) needs(context, toolchain);
  const output = await print(command);
  expect(readProblems(output), output).toMatchObject({ tool, count, aborted: false });
  expect(places(readProblems(output).problems)).toContain(place);
  expect(readTests(output)).toBeNull();
});

test.for([
  ['tsc --noEmit --types "" types.ts syntax.ts'],
  ['eslint syntax.js'],
  ['biome lint syntax.js'],
  ['prettier --check syntax.js'],
  ['ruff check syntax.py', 'ruff'],
  ['mypy lint.py syntax.py', 'mypy'],
  ['echo "fn (" > typo.rs; rustc typo.rs', 'rust'],
  ['go vet ./typo', 'go'],
])('knows that `%s` stopped early', async ([command, toolchain], context) => {
  if (toolchain) needs(context, toolchain);
  const output = await print(command);
  expect(readProblems(output), output).toMatchObject({ aborted: true });
});

test('sums the tools of one command, and finds none in other output', () => {
  const output = 'a.ts(1,7): error TS2322: No.\nb.py:3: error: Wrong  [assignment]\n';
  expect(readProblems(output)).toMatchObject({ tool: 'tsc, mypy', count: 2 });
  expect(readProblems('Listening on example.com:80: ready\n    at run (a.js:1:2)\n')).toBeNull();
});
