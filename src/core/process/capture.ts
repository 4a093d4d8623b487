const NEWLINE = 10;
const USUAL_BYTES = 256 * 1024;
const MOST_HELD = 256 * 1024;

export interface Capture {
  add(bytes: Buffer): void;
  read(): { text: string; truncated: boolean };
}

/**
 * Keeps all that it is given, up to `limit` bytes. Of more it keeps the first and last `ends` bytes, and says how many it
 * left out between them. `ends` is less than half of `limit`.
 */
export function headAndTail(limit: number, ends: number): Capture {
  let kept = Buffer.allocUnsafe(Math.min(limit, USUAL_BYTES));
  let length = 0;
  let total = 0;

  function add(bytes: Buffer): void {
    total += bytes.length;
    if (total > kept.length && kept.length < limit) {
      // Memory that is not written to costs nothing, while growing by steps would leave each step behind.
      const small = kept;
      kept = Buffer.allocUnsafe(limit);
      small.copy(kept);
    }
    for (let from = 0; from < bytes.length;) {
      if (length === limit) length = ends + kept.copy(kept, ends, limit - ends);
      const copied = bytes.copy(kept, length, from);
      from += copied;
      length += copied;
    }
  }

  function read(): { text: string; truncated: boolean } {
    if (total <= limit) return { text: kept.toString('utf8', 0, length), truncated: false };
    // Cut at whole lines, so that half a line is not read as something else, nor half a secret left unmasked.
    const head = kept.subarray(0, kept.lastIndexOf(NEWLINE, ends - 1) + 1 || ends);
    const last = kept.subarray(length - ends, length);
    const tail = last.subarray(last.subarray(0, -1).indexOf(NEWLINE) + 1);
    return { text: `${head}\n[${total - head.length - tail.length} bytes left out]\n${tail}`, truncated: true };
  }

  return { add, read };
}

/** Holds back an unfinished line, so that two streams that share a capture never mix inside one. */
export function byWholeLines(capture: Capture): { add(bytes: Buffer): void; flush(): void } {
  let held: Buffer[] = [];
  let heldBytes = 0;
  const flush = () => {
    for (const bytes of held) capture.add(bytes);
    held = [];
    heldBytes = 0;
  };
  const add = (bytes: Buffer) => {
    const end = heldBytes + bytes.length > MOST_HELD ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      held.push(bytes.subarray(0, end));
      flush();
    }
    if (end === bytes.length) return;
    held.push(bytes.subarray(end));
    heldBytes += bytes.length - end;
  };
  return { add, flush };
}
