import type { Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const COLLECT_EVERY_BYTES = 2 * 1024 * 1024;

let collect: ((options?: { type: 'minor' }) => void) | undefined;

/**
 * Each chunk of output is a new buffer outside V8's heap, and V8 lets some 70 MB of dead ones pile up before it frees
 * any. Asking for a quick collection now and then keeps memory flat while a child floods its pipe.
 */
export function freeSpentChunks(stream: Readable): void {
  let bytes = 0;
  let isFirst = true;
  stream.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes < COLLECT_EVERY_BYTES) return;
    bytes = 0;
    collect ??= becomeFrugal();
    // Only a full collection frees what was kept of an earlier flood.
    if (isFirst) collect?.();
    else collect?.({ type: 'minor' });
    isFirst = false;
  });
}

/** What floods a pipe is then read line by line, and with memory to spare V8 would let the heap grow to four times its use. */
function becomeFrugal(): typeof collect {
  setFlagsFromString('--optimize-for-size');
  setFlagsFromString('--expose-gc');
  return runInNewContext('globalThis.gc');
}
