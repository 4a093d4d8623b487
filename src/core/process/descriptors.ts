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

/** Linux's flag for a descriptor that names a file without opening it. Node has no constant for it. */
const O_PATH = 0o10000000;
const PIPES_AT_ONCE = 6;

/** Named pipes that have lost their names, so that there is nothing to leave behind. */
const idlePipes: number[] = [];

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
    if (idlePipes.length < 2) makePipes();
    const [stdout, stderr] = [openPipe(), openPipe()];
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

function makePipes(): void {
  const folder = mkdtempSync(join(tmpdir(), 'donewhen-'));
  try {
    const paths = Array.from({ length: PIPES_AT_ONCE }, (_, index) => join(folder, String(index)));
    spawnSync('mkfifo', paths, { stdio: 'ignore', env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    for (const path of paths) idlePipes.push(openSync(path, O_PATH));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function openPipe(): { reader: Readable; writer: number } {
  const pipe = idlePipes.pop() as number;
  const path = `/proc/self/fd/${pipe}`;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  const reader = new Socket({ fd, readable: true, writable: false });
  // One that did not reach its end still has a writer somewhere, and must not be given to another command.
  reader.once('close', () => (reader.readableEnded ? idlePipes.push(pipe) : closeSync(pipe)));
  return { reader: reader.resume(), writer };
}
