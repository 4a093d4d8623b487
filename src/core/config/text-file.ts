import { readFileSync, statSync } from 'node:fs';
import { Mistake } from './values/mistake.ts';

/** The limit on a loop file, and on the files that it names. */
export const MOST_KB = 256;

/** A file's text without its byte order mark, or why there is none. */
export function readTextFile(path: string): string | Mistake {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return new Mistake('is not a file.');
    if (stats.size > MOST_KB * 1024) return new Mistake(`is larger than the limit of ${MOST_KB} KB.`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    return text.includes('\0') ? notUtf8() : text;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return notUtf8();
    return new Mistake(code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist.' : `cannot be read (${code}).`);
  }
}

function notUtf8(): Mistake {
  return new Mistake('is not UTF-8 text. Save it as UTF-8.');
}
