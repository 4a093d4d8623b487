export interface Tail {
  add(chunk: Buffer): void;
  text(): string;
}

/** Keeps the last `bytes` of a stream of any length. If some were dropped, the text starts with an ellipsis. */
export function createTail(bytes: number): Tail {
  let kept = Buffer.alloc(0);
  let seen = 0;
  return {
    add(chunk) {
      kept = Buffer.concat([kept, chunk]).subarray(-bytes);
      seen += chunk.length;
    },
    // The ellipsis also keeps the rest of a cut line from passing for a line that starts PASS or BLOCKED.
    text: () => (seen > bytes ? '…' : '') + kept.toString().trim(),
  };
}
