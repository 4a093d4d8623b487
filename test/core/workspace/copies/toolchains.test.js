import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit } from '../../../support/snapshots.js';
import { needs } from '../../../support/toolchains.js';
import { projectRoot } from '../../../support/tools.js';
import { copyOf } from './copying.js';

isolateGit();

const run = async (cwd, line, env = {}) => (await execa(line, { cwd, env, shell: true })).stdout;

/** `line` prints the number in `path`. It must print that of each tree in turn, though all have the same size. */
async function expectEachVersion(root, line, path, version) {
  writeFiles(root, { [path]: version(1) });
  expect(await run(root, line)).toBe('1');
  const copy = await copyOf(root);
  for (const number of [2, 3, 1]) {
    const { env } = await copy.update({ [path]: version(number) });
    expect(await run(copy.path, line, env)).toBe(`${number}`);
  }
  expect(await run(root, line)).toBe('1');
  return copy;
}

test('make rebuilds what differs, and nothing else', async (context) => {
  needs(context, 'make');
  const root = scratchRepository({ '.gitignore': '*.out\n', Makefile: '%.out: %.in\n\tcp $< $@\n', 'b.in': 'b' });
  const line = 'make -s a.out b.out && cat a.out';
  const copy = await expectEachVersion(root, line, 'a.in', String);
  await copy.update({ 'a.in': '2' });
  expect(await run(copy.path, 'make -n a.out b.out | grep cp')).toBe('cp a.in a.out');

  // The source's output is now newer than the copy's file, which has not changed.
  writeFiles(root, { 'a.in': '4' });
  await run(root, line);
  await copy.update({ 'a.in': '2' });
  expect(await run(copy.path, line)).toBe('2');
});

test('tsc -b builds each version', async () => {
  const compilerOptions = { outDir: 'dist', incremental: true, types: [], lib: ['es5'], skipLibCheck: true };
  const root = scratchRepository({
    '.gitignore': 'dist\n*.tsbuildinfo\n',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  const line = `"${join(projectRoot, 'node_modules/.bin/tsc')}" -b && grep -o '[0-9]' dist/a.js`;
  await expectEachVersion(root, line, 'a.ts', (number) => `const a = ${number};`);
});

test.for(['inside', 'outside'])(
  'an editable install in an environment %s the project reads the copy',
  async (place, context) => {
    needs(context, 'python');
    const root = scratchRepository({ 'pyproject.toml': '' });
    const venv = join(place === 'inside' ? root : scratchFolder(), '.venv');
    await run(root, `python3 -m venv --without-pip "${venv}"`);
    const [python] = readdirSync(join(venv, 'lib'));
    writeFiles(venv, {
      [`lib/${python}/site-packages/project.pth`]: `${root}/src\n`,
      'bin/show': `#!${venv}/bin/python\nimport a\nprint(a.value)\n`,
    });
    vi.stubEnv('PATH', `${venv}/bin${delimiter}${process.env.PATH}`);
    // Isolated, Python ignores PYTHONPATH, so that only the rewritten files can lead it to the copy.
    const line = place === 'inside' ? `. .venv/bin/activate && python -Ic 'import a; print(a.value)'` : 'show';
    await expectEachVersion(root, line, 'src/a.py', (number) => `value = ${number}\n`);
  },
);

test.for(['inside', 'outside'])(
  "a cargo test runs the copy's binary, with the build folder %s",
  async (place, context) => {
    needs(context, 'rust');
    if (place === 'outside') vi.stubEnv('CARGO_TARGET_DIR', scratchFolder());
    vi.stubEnv('CARGO_HOME', scratchFolder());
    const root = scratchRepository({
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      'tests/run.rs': '#[test] fn runs() { std::process::Command::new(env!("CARGO_BIN_EXE_app")).status().unwrap(); }',
    });
    const line = `cargo test -q --test run | sed -n 's/.*value=//p'`;
    await expectEachVersion(root, line, 'src/main.rs', (number) => `fn main() { println!("value=${number}"); }`);
  },
);
