const NEWLINE = 10;

export interface Capture {
  add(bytes: Buffer): void;
  read(): { text: string; truncated: boolean };
}

/** Keeps the first and the last `limit / 2` bytes of what it is given, and says how many it left out between them. */
export function headAndTail(limit: number): Capture {
  const half = limit / 2;
  let head = Buffer.allocUnsafe(Math.min(half, 4096));
  let ring: Buffer | undefined;
  let total = 0;

  function add(bytes: Buffer): void {
    const needed = Math.min(half, total + bytes.length);
    if (needed > head.length) head = Buffer.concat([head], Math.min(half, needed * 4));
    for (let from = 0; from < bytes.length; ) {
      if (total >= half) ring ??= Buffer.allocUnsafe(half);
      const copied = bytes.copy(ring ?? head, total % half, from);
      from += copied;
      total += copied;
    }
  }

  function read(): { text: string; truncated: boolean } {
    if (!ring) return { text: head.toString('utf8', 0, total), truncated: false };
    if (total <= limit) return { text: Buffer.concat([head, ring], total).toString(), truncated: false };
    // Cut at whole lines, so that half a line is not read as something else, nor half a secret left unmasked.
    const first = head.subarray(0, head.lastIndexOf(NEWLINE) + 1 || half);
    const tail = Buffer.concat([ring.subarray(total % half), ring.subarray(0, total % half)]);
    const last = tail.subarray(tail.subarray(0, -1).indexOf(NEWLINE) + 1);
    return { text: `${first}\n[${total - first.length - last.length} bytes left out]\n${last}`, truncated: true };
  }

  return { add, read };
}

const MOST_HELD = 256 * 1024;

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
