import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/** In characters. Enough for an agent's event that quotes a large file. */
const LONGEST_LINE = 4 * 1024 * 1024;

/** Calls back with each line, without its ending. A line longer than `longest` is cut there, and the rest dropped. */
export function onLines(stream: Readable | null, onLine: (line: string) => void, longest = LONGEST_LINE): void {
  const decoder = new StringDecoder('utf8');
  let line = '';
  const endLine = (rest: string) => {
    const whole = (line + rest).slice(0, longest);
    line = '';
    onLine(whole.endsWith('\r') ? whole.slice(0, -1) : whole);
  };
  const flush = () => {
    line += decoder.end();
    if (line !== '') endLine('');
  };

  stream?.on('data', (chunk: Buffer | string) => {
    if (line.length >= longest && !chunk.includes('\n')) return;
    const parts = decoder.write(chunk).split('\n');
    const unfinished = parts.pop();
    for (const part of parts) endLine(part);
    line += unfinished;
  });
  // A stream that is given up on closes without ending.
  stream?.once('end', flush).once('close', flush);
}
