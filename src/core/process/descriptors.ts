import { spawnSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { MARK_DESCRIPTOR } from './tree/linux.ts';

export interface Descriptors {
  stdio: (number | 'ignore' | 'pipe')[];
  stdout: Readable;
  stderr: Readable;
  /** Closes our copies, once the child has its own. */
  handOver(): void;
}

/**
 * What a shell command gets on Linux in place of Node's own pipes. Those are sockets, on which `echo > /dev/stderr`
 * and `cat /dev/stdin` fail, so a check would fail here that passes in a terminal. `null` if they cannot be had.
 */
export function shellDescriptors(mark: string, stdin: { input?: string; keepStdinOpen?: boolean }): Descriptors | null {
  if (process.platform !== 'linux') return null;
  const ours: number[] = [];
  const own = (fd: number) => {
    ours.push(fd);
    return fd;
  };
  const handOver = () => ours.splice(0).forEach(closeSync);
  try {
    const stdio: Descriptors['stdio'] = Array(MARK_DESCRIPTOR + 1).fill('ignore');
    stdio[MARK_DESCRIPTOR] = own(unnamedFile(mark, ''));
    if (stdin.keepStdinOpen) stdio[0] = 'pipe';
    else if (stdin.input !== undefined) stdio[0] = own(unnamedFile(`${mark}input`, stdin.input));
    const { stdout, stderr } = openPipes();
    stdio.splice(1, 2, own(stdout.writer), own(stderr.writer));
    return { stdio, stdout: stdout.reader, stderr: stderr.reader, handOver };
  } catch {
    handOver();
    return null;
  }
}

function unnamedFile(name: string, content: string): number {
  const path = join(tmpdir(), `donewhen-${name}`);
  try {
    writeFileSync(path, content, { flag: 'wx', mode: 0o600 });
    return openSync(path, 'r');
  } finally {
    unlinkSync(path);
  }
}

/** Named pipes that lose their names once they are open, so that there is nothing to leave behind. */
function openPipes() {
  const folder = mkdtempSync(join(tmpdir(), 'donewhen-'));
  const open = (name: string) => {
    const fd = openSync(join(folder, name), constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(join(folder, name), constants.O_WRONLY);
    return { reader: new Socket({ fd, readable: true, writable: false }).resume(), writer };
  };
  try {
    spawnSync('mkfifo', ['out', 'err'], { cwd: folder, env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return { stdout: open('out'), stderr: open('err') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
