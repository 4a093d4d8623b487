import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** The one folder of a whole Vitest run, which global-setup.js makes and removes. */
const suiteFolder = process.env.DONEWHEN_TEST_TMP;

/** Everything a test makes lives here. Outside Vitest, it goes when the process does. */
const base = realpathSync(mkdtempSync(join(suiteFolder ?? tmpdir(), 'donewhen-test-')));
if (!suiteFolder) process.on('exit', () => rmSync(base, { recursive: true, force: true, maxRetries: 3 }));

export const gitEnv = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(base, 'd-'));
  writeFiles(folder, files);
  return folder;
}

/** A repository with `files` in its one commit. */
export function scratchRepository(files = {}) {
  const folder = scratchFolder(files);
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'Start');
  return folder;
}

/** Writes `{ path: content }`. A `null` deletes the path, and a script with a `#!` line is made executable. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (content === null) {
      rmSync(path, { recursive: true, force: true });
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function readText(folder, name) {
  return readFileSync(join(folder, name), 'utf8');
}

export function git(folder, ...args) {
  const env = { PATH: process.env.PATH, ...gitEnv };
  return execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', maxBuffer: Infinity }).trimEnd();
}
