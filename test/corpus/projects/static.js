import { variant } from '../play.js';
import { cargo } from './compiled.js';
import { HEADER, manifest, nodeTest } from './javascript.js';

export const tsc = {
  check: 'tsc',
  runners: true,
  files: {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [], "lib": ["es5"] } }\n',
    'fine.ts': 'export const one = 1;\n',
    'sum.ts': 'export const sum = (a, b: number) => a + b;\n',
  },
};

const eslint = {
  check: 'eslint .',
  runners: true,
  files: {
    'eslint.config.mjs': "export default [{ rules: { 'no-unused-vars': 'error' } }];\n",
    'sum.js': 'const unused = 1;\nexport const sum = (a, b) => a + b;\n',
  },
};

export const UNUSED = 'const unused = 1;\n';

/** The linter stops the command before the tests, over a problem in the test file. */
export const lintThenTest = variant(
  nodeTest,
  {
    'eslint.config.mjs': eslint.files['eslint.config.mjs'],
    'sum.test.js': UNUSED + nodeTest.files['sum.test.js'],
  },
  { check: 'eslint . && node --test', runners: true },
);

export const ruff = {
  check: 'ruff check .',
  needs: 'ruff',
  files: {
    'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\n',
    'fine.py': 'ONE = 1\n',
    'calc.py': 'import os\n',
  },
};

export const mypy = {
  check: 'mypy calc.py',
  needs: 'mypy',
  files: { 'calc.py': 'total: int = "five"\n' },
};

export const clippy = variant(
  cargo,
  { 'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 {\n    return a + b;\n}\n' },
  { check: 'cargo clippy --offline -- -D warnings', needs: 'clippy' },
);

/** The threshold is in the project's own configuration. */
export const c8 = {
  check: 'c8 node sign.test.js',
  runners: true,
  files: {
    '.gitignore': 'coverage\n',
    'package.json': manifest({}, { c8: { 'check-coverage': true, lines: 100 } }),
    'sign.js': "exports.sign = (n) => {\n  if (n < 0) {\n    return '-';\n  }\n  return '+';\n};\n",
    'sign.test.js': `${HEADER}const { sign } = require('./sign.js');\ntest('plus', () => assert.equal(sign(1), '+'));\n`,
  },
};

/** The threshold is the loop's. */
export const coverage = variant(
  c8,
  { 'package.json': manifest({}) },
  {
    check: 'c8 --check-coverage --lines 100 node sign.test.js',
    done: [{ coverage: 'c8 node sign.test.js', atLeast: 100 }],
  },
);
