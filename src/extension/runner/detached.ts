import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CliCall, CliResult } from './command-line.ts';

const KEPT_BYTES = 64_000;

/**
 * Starts a process that outlives this window, and settles when it exits. It prints into a file with no name: a pipe
 * would break at a reload, and a named file would be left behind.
 */
export function startDetached({ program, args, cwd, env }: CliCall): Promise<CliResult> {
  const path = join(tmpdir(), `donewhen-${randomUUID()}`);
  const output = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  });
  child.unref();
  return new Promise<CliResult>((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (exitCode) => {
      const printed = readEnd(output);
      resolve({ exitCode, stdout: printed, stderr: printed });
    });
  }).finally(() => closeSync(output));
}

function readEnd(file: number): string {
  const { size } = fstatSync(file);
  const end = Buffer.alloc(Math.min(size, KEPT_BYTES));
  readSync(file, end, 0, end.length, size - end.length);
  return end.toString();
}
