import { cpSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { FIX, FIXED, projectWith } from '../cli/project.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';

const BUILD_INPUTS = [
  'package.json',
  'package-lock.json',
  '.npmrc',
  '.gitignore',
  'tsconfig.json',
  'esbuild.js',
  'scripts',
  'src',
];
const QUIETLY = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];

// Packing rebuilds dist/, which the other tests are using, so it happens in a copy.
const source = scratchFolder();

beforeAll(() => {
  for (const name of [...BUILD_INPUTS, ...manifest.files.filter((name) => name !== 'dist')]) {
    cpSync(join(projectRoot, name), join(source, name), { recursive: true });
  }
  git(source, 'init', '-q');
  git(source, 'add', '-A');
  git(source, 'commit', '-q', '-m', 'Release');
  symlinkSync(join(projectRoot, 'node_modules'), join(source, 'node_modules'), 'junction');
});

test('the packed tarball installs with no dependencies, and runs a loop and the sample', async () => {
  await execa('npm', ['pack', '--loglevel=error'], { cwd: source });
  const home = await install(join(source, `donewhen-${manifest.version}.tgz`));
  expect(readdirSync(join(home, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['donewhen']);
  await expectToFixATest(home);
  const sample = await installed(home, projectWith(''), 'sample', '--into', scratchFolder());
  expect(sample).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('report.html') });
});

test('an install from a git URL builds itself, and runs a loop', { timeout: 600_000 }, async () => {
  await expectToFixATest(await install(`git+${pathToFileURL(source)}`));
});

describe('the .vsix', () => {
  let files;

  beforeAll(async () => {
    await execa('npm', ['run', 'package'], { cwd: source });
    const listed = await execa('vsce', ['ls', '--no-dependencies'], { cwd: source, preferLocal: true });
    files = listed.stdout.split(/\r?\n/);
  });

  test('holds what the extension starts and names, no source, and under 1 MB', () => {
    const named = JSON.stringify(manifest).match(/\b(media|dist)\/[\w./-]+/g);
    const started = [
      'dist/webview.js',
      'dist/webview.css',
      'media/sample/.donewhen/sample.yaml',
      'media/brake-test/scripted-maker.mjs',
    ];
    const chunks = readdirSync(join(source, 'dist/chunks')).map((name) => `dist/chunks/${name}`);
    expect(files).toEqual(
      expect.arrayContaining([...named, ...started, ...chunks, 'dist/THIRD-PARTY-NOTICES.txt', 'LICENSE']),
    );
    expect(files.filter((file) => /^(src|test|scripts|node_modules)\/|\.map$/.test(file))).toEqual([]);
    expect(statSync(join(source, 'donewhen.vsix')).size).toBeLessThan(1_000_000);
  });

  test('credits the libraries that are bundled, and no tool that is not', () => {
    const notices = readText(source, 'dist/THIRD-PARTY-NOTICES.txt');
    const credited = [...notices.matchAll(/^-{80}\n(\S+) \d/gm)].map(([, name]) => name);
    expect(credited).toEqual(expect.arrayContaining(['commander', 'zod', 'yaml', 'preact', 'ansi-regex']));
    expect(credited.filter((name) => ['esbuild', 'vitest', 'typescript', 'knip'].includes(name))).toEqual([]);
    expect(notices).toContain(readText(projectRoot, 'node_modules/zod/LICENSE').trim());
  });
});

async function install(spec) {
  const home = scratchFolder({ 'package.json': '{"private":true}' });
  await execa('npm', ['install', ...QUIETLY, spec], { cwd: home });
  return home;
}

function installed(home, { folder, env }, ...args) {
  return execa(join(home, 'node_modules/.bin/donewhen'), args, { cwd: folder, env, extendEnv: false, reject: false });
}

async function expectToFixATest(home) {
  const project = projectWith(FIX);
  expect(await installed(home, project, 'run', 'fix')).toMatchObject({ exitCode: 0, stderr: '' });
  expect(readText(project.folder, 'sum.js')).toBe(FIXED);
}
