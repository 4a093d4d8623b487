import { Writable } from 'node:stream';
import { Worker } from 'node:worker_threads';

/** Answers each write with its error, or with nothing. A console on Windows takes Unicode only through `tty`. */
const THREAD = `
const { parentPort } = require('node:worker_threads');
const { isatty, WriteStream } = require('node:tty');
const terminals = {};
const answer = (error) => parentPort.postMessage(error && { message: error.message, code: error.code });
parentPort.on('message', ({ descriptor, bytes }) => {
  try {
    if (isatty(descriptor)) (terminals[descriptor] ??= new WriteStream(descriptor).on('error', () => {})).write(bytes, answer);
    else answer(require('node:fs').writeFileSync(descriptor, bytes));
  } catch (error) {
    answer(error);
  }
});`;

let thread: Worker | undefined;
const unanswered: ((error?: Error) => void)[] = [];

/** A stream that is written by another thread, so that a reader who does not read holds up nothing else. */
export function backgroundWriter(descriptor: number): Writable {
  return new Writable({
    writev(chunks, done) {
      thread ??= startThread();
      thread.ref();
      unanswered.push(done);
      thread.postMessage({ descriptor, bytes: Buffer.concat(chunks.map(({ chunk }) => chunk)) });
    },
  });
}

function startThread(): Worker {
  return new Worker(THREAD, { eval: true }).on('message', (failure?: { message: string; code: string }) => {
    if (unanswered.length === 1) thread?.unref();
    unanswered.shift()?.(failure ? Object.assign(new Error(failure.message), failure) : undefined);
  });
}
