import { join } from 'node:path';
import { readJson, writeJson } from '../../store/files.ts';

interface Exposure {
  head: string | null;
  paths: string[];
}

/**
 * Paths whose ignore rule a maker took away stay barred in the next runs too, or running again would put `.env` into the
 * store and before the checker. That lasts until the person commits, and so makes the rules their own.
 */
export function trackExposure(viewFolder: string, head: string | null) {
  const file = join(viewFolder, 'exposed.json');
  const saved = readJson<Exposure>(file);
  const inherited = saved?.head === head ? saved.paths : [];
  let count = inherited.length;
  return {
    inherited,
    note(exposed: Set<string>): void {
      if (exposed.size !== count) writeJson(file, { head, paths: [...exposed] } satisfies Exposure);
      count = exposed.size;
    },
  };
}
