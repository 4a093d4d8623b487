export interface Tail {
  add(chunk: Buffer): void;
  text(): string;
}

/** Keeps the last `bytes` of a stream of any length. If some were dropped, the text starts with an ellipsis. */
export function createTail(bytes: number): Tail {
  let chunks: Buffer[] = [];
  let kept = 0;
  let seen = 0;
  return {
    add(chunk) {
      if (chunk.length >= bytes) [chunks, kept] = [[], 0];
      chunks.push(chunk);
      kept += chunk.length;
      seen += chunk.length;
      if (kept > 4 * bytes) [chunks, kept] = [[Buffer.concat(chunks).subarray(-bytes)], bytes];
    },
    // The ellipsis also keeps the rest of a cut line from passing for a line that starts PASS or BLOCKED.
    text: () => (seen > bytes ? '…' : '') + Buffer.concat(chunks).subarray(-bytes).toString().trim(),
  };
}
