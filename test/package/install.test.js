import { cpSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { FIX, FIXED, projectWith } from '../cli/project.js';
import { scratchEnv } from '../support/cli.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { addTarballUrls, projectRoot } from '../support/tools.js';
import { COMMANDS, isDonewhen } from './manual/pages.js';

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
const TYPED = {
  start: 'npm start',
  pack: 'npm pack',
  install: `npm install -g ./donewhen-${manifest.version}.tgz`,
  package: 'npm run package',
  // Only the file is checked here. The editor tests install it with this flag.
  installExtension: 'code --install-extension donewhen.vsix',
};

// Packing rebuilds dist/, which the other tests are using, so it happens in a copy.
const source = scratchFolder();

beforeAll(() => {
  for (const name of [...BUILD_INPUTS, ...manifest.files.filter((name) => name !== 'dist')]) {
    cpSync(join(projectRoot, name), join(source, name), { recursive: true });
  }
  addTarballUrls(join(source, 'package-lock.json'));
  git(source, 'init', '-q');
  git(source, 'add', '-A');
  git(source, 'commit', '-q', '-m', 'Release');
  symlinkSync(join(projectRoot, 'node_modules'), join(source, 'node_modules'), 'junction');
});

test("the manual's other commands are those of CI, and those that are typed here", () => {
  const inCi = ['npm ci', 'npm test'];
  expect(new Set(COMMANDS.filter((command) => !isDonewhen(command)))).toEqual(
    new Set([...inCi, ...Object.values(TYPED)]),
  );
  for (const command of inCi) expect(readText(projectRoot, '.ci/run')).toMatch(new RegExp(`^ *${command}\\b`, 'm'));
});

test('the checkout runs the sample', async () => {
  const { stdout } = await type(TYPED.start, scratchEnv({ TMPDIR: scratchFolder() }));
  expect(stdout).toContain('Every condition holds');
});

test('the packed tarball installs with no dependencies, and runs a loop and the sample', async () => {
  const prefix = scratchFolder();
  const env = scratchEnv({ npm_config_prefix: prefix, npm_config_offline: 'true' });
  await type(TYPED.pack, env);
  await type(TYPED.install, env);
  expect(existsSync(join(prefix, 'lib/node_modules/donewhen/node_modules'))).toBe(false);
  const program = join(prefix, 'bin/donewhen');
  await expectToFixATest(program);
  const sample = await run(program, projectWith(''), 'sample', '--into', scratchFolder());
  expect(sample).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('report.html') });
});

test('an install from a git URL builds itself, and runs a loop', { timeout: 600_000 }, async () => {
  const home = scratchFolder({ 'package.json': '{"private":true}' });
  await execa('npm', ['install', ...QUIETLY, `git+${pathToFileURL(source)}`], { cwd: home });
  await expectToFixATest(join(home, 'node_modules/.bin/donewhen'));
});

describe('the .vsix', () => {
  let files;

  beforeAll(async () => {
    await type(TYPED.package, scratchEnv());
    const listed = await execa('vsce', ['ls', '--no-dependencies'], { cwd: source, preferLocal: true });
    files = listed.stdout.split(/\r?\n/);
  });

  test('holds what the extension starts and names, no source, and under 1.5 MB', () => {
    const named = JSON.stringify(manifest).match(/\b(media|dist)\/[\w./-]+/g);
    const started = [
      'dist/webview.js',
      'dist/webview.css',
      'media/sample/.donewhen/sample.yaml',
      'media/brake-test/scripted-maker.mjs',
    ];
    expect(files).toEqual(expect.arrayContaining([...named, ...started, 'dist/THIRD-PARTY-NOTICES.txt', 'LICENSE']));
    expect(files.filter((file) => /^(src|test|scripts|node_modules)\/|\.map$/.test(file))).toEqual([]);
    expect(statSync(join(source, TYPED.installExtension.split(' ').at(-1))).size).toBeLessThan(1_500_000);
  });

  test('credits the libraries that are bundled, and no tool that is not', () => {
    const notices = readText(source, 'dist/THIRD-PARTY-NOTICES.txt');
    const credited = [...notices.matchAll(/^-{80}\n(\S+) \d/gm)].map(([, name]) => name);
    expect(credited).toEqual(expect.arrayContaining(['commander', 'zod', 'yaml', 'preact', 'ansi-regex']));
    expect(credited.filter((name) => ['esbuild', 'vitest', 'typescript', 'knip'].includes(name))).toEqual([]);
    expect(notices).toContain(readText(projectRoot, 'node_modules/zod/LICENSE').trim());
  });
});

function type(command, env) {
  return execa(command, { shell: true, cwd: source, env, extendEnv: false });
}

function run(program, { folder, env }, ...args) {
  return execa(program, args, { cwd: folder, env, extendEnv: false, reject: false });
}

async function expectToFixATest(program) {
  const project = projectWith(FIX);
  expect(await run(program, project, 'run', 'fix')).toMatchObject({ exitCode: 0, stderr: '' });
  expect(readText(project.folder, 'sum.js')).toBe(FIXED);
}
