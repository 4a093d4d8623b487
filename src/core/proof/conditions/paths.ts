import { resolve } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import type { Site } from './kind.ts';

/** Where a condition's command runs, and what its paths are relative to. */
export function folderOf(condition: Condition, { folder }: Pick<Site, 'folder'>): string {
  return resolve(folder, condition.cwd ?? '.');
}
