import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../../src/core/process/shell.ts';
import { git, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { fix, GREEN, onGitHub } from './project.js';

const KILLER = join(import.meta.dirname, 'kill-at-steps.sh');
const CHANGES = [
  ['commit', 'push', 'POST pulls'],
  ['commit', 'push', 'PATCH pulls', 'ready', 'PUT pulls merge'],
].flatMap((steps, at) => steps.flatMap((step) => ['before', 'after'].map((when) => `turn ${at + 1}, ${when} ${step}`)));

test('a runner that is killed at every step in turn ends with one pull request, which is merged', async (context) => {
  const kills = scratchFolder({ 'reached/start': '' });
  const { folder, remote, hub, maker, donewhen, onRemote } = await onGitHub(context, {
    turns: ['fixed\n', 'fixed well\n'].map((text, at) => ({ ...fix(text), shell: `echo ${at + 1} > "$KILLS/turns"` })),
    merge: true,
    caps: { ci: '1m' },
    env: { KILLS: kills },
  });
  hub.checks = (sha) => (onRemote(`${sha}:a.txt`) === 'fixed' ? [{ name: 'test', conclusion: 'failure' }] : GREEN);
  const programs = scratchFolder();
  for (const name of ['gh', 'git'])
    writeFiles(programs, {
      [name]: `#!/bin/sh\nset -- "${await findProgram(name, donewhen.env)}" "$@"\n. "${KILLER}"`,
    });
  donewhen.env.PATH = programs + delimiter + donewhen.env.PATH;

  let last;
  do {
    const runner = donewhen(...(last ? ['continue'] : ['run', 'loop']));
    writeFiles(kills, { pid: String(runner.pid) });
    last = await runner;
    expect(hub.pulls.length).toBeLessThan(2);
  } while (last.signal === 'SIGKILL');

  expect(last.stdout + last.stderr).toContain('Pull request 100 is merged');
  expect(readdirSync(join(kills, 'reached'))).toEqual(expect.arrayContaining(CHANGES));
  expect([maker.prompts().length, onRemote('main:a.txt')]).toEqual([2, 'fixed well']);
  expect(git(remote, 'branch', '--format=%(refname:short)')).toBe('main\nwork');
  expect(git(remote, 'rev-list', '--count', 'work')).toBe('3');
  expect(git(folder, 'rev-parse', 'work')).toBe(git(remote, 'rev-parse', 'work'));
}, 600_000);
