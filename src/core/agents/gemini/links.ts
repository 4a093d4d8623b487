import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gemini CLI splits its path arguments at commas, so a folder with one in its path is named by a link. */
export function createLinks(): { to(folder: string): string; remove(): void } {
  const made: string[] = [];
  return {
    to(folder) {
      if (!folder.includes(',')) return folder;
      const holder = mkdtempSync(join(tmpdir(), 'donewhen-'));
      made.push(holder);
      symlinkSync(folder, join(holder, 'folder'), 'junction');
      return join(holder, 'folder');
    },
    remove() {
      for (const holder of made) rmSync(holder, { recursive: true, force: true });
    },
  };
}
