import type { Database } from './database.ts';

const LARGEST_KEPT = 256 * 1024;
const MOST_BYTES = 16 * 1024 * 1024;
/** About what an entry costs beside its content. */
const ENTRY_BYTES = 256;

/**
 * Reads files' contents, and keeps the small ones. Each condition of each check looks at every file that has changed
 * since the start, and a question to git costs far more than the looking.
 */
export function blobReader(database: Pick<Database, 'read'>): (id: string) => Promise<Buffer> {
  const kept = new Map<string, Buffer>();
  let bytes = 0;
  return async (id) => {
    const known = kept.get(id);
    if (known) return known;
    const content = await database.read(id);
    if (content.length > LARGEST_KEPT) return content;
    if (bytes > MOST_BYTES) {
      kept.clear();
      bytes = 0;
    }
    // A copy, because the answer is a view of everything that git had printed.
    kept.set(id, Buffer.from(content));
    bytes += content.length + ENTRY_BYTES;
    return content;
  };
}
