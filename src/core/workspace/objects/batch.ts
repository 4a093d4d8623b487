import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { type GitContext, startGit } from '../git.ts';

/** A git process that answers one request after another, so that thousands of files do not need a process each. */
export interface Batch {
  ask(request: string): Promise<Buffer>;
  /** Ends the process. A later request starts another. */
  close(): Promise<void>;
}

/** The length of the first answer in `received`, which may be more than has arrived; `null` if it cannot be told yet. */
type Measure = (received: Buffer) => number | null;

interface Waiter {
  resolve(answer: Buffer): void;
  reject(error: Error): void;
}

interface Connection {
  child: ChildProcessWithoutNullStreams;
  waiting: Waiter[];
  closed: Promise<void>;
}

/** An idle process never keeps Node alive, and ends by itself after `idleMs` if that is given. */
export function openBatch(context: GitContext, args: string[], measure: Measure, idleMs?: number): Batch {
  let current: Connection | undefined;
  let timer: NodeJS.Timeout | undefined;

  function connect(): Connection {
    const waiting: Waiter[] = [];
    const child = startGit(context, args, (error) => {
      if (current?.child === child) current = undefined;
      for (const waiter of waiting.splice(0)) waiter.reject(error);
    });
    onAnswers(child, measure, (answer) => {
      waiting.shift()?.resolve(answer);
      if (waiting.length > 0 || current?.child !== child) return;
      holdOpen(child, false);
      if (idleMs !== undefined) timer = setTimeout(close, idleMs).unref();
    });
    return { child, waiting, closed: new Promise((resolve) => child.on('close', () => resolve())) };
  }

  async function close(): Promise<void> {
    if (!current) return;
    const { child, closed } = current;
    current = undefined;
    holdOpen(child, true);
    child.stdin.end();
    await closed;
  }

  return {
    ask: (request) =>
      new Promise((resolve, reject) => {
        clearTimeout(timer);
        current ??= connect();
        if (current.waiting.push({ resolve, reject }) === 1) holdOpen(current.child, true);
        current.child.stdin.write(request);
      }),
    close,
  };
}

function onAnswers(child: ChildProcessWithoutNullStreams, measure: Measure, onAnswer: (answer: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let size = 0;
  let wanted: number | null = null;
  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (wanted !== null && size < wanted) return;
    let received = Buffer.concat(chunks);
    for (wanted = measure(received); wanted !== null && wanted <= received.length; wanted = measure(received)) {
      onAnswer(received.subarray(0, wanted));
      received = received.subarray(wanted);
    }
    chunks = [received];
    size = received.length;
  });
}

function holdOpen(child: ChildProcessWithoutNullStreams, held: boolean): void {
  const pipes = [child.stdin, child.stdout, child.stderr] as Socket[];
  for (const handle of [child, ...pipes]) held ? handle.ref() : handle.unref();
}
