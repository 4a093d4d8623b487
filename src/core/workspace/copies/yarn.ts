import { join, relative, resolve } from 'node:path';
import { slashed } from '../../process/paths.ts';
import type { Relocation } from './relocate.ts';

export const PNP_MAP = /(^|\/)\.pnp\.(cjs|js|data\.json)$/;

const LOCATION = /(?<="packageLocation": ")[^"]+(?=\/")/g;
/** Yarn's name for one use of a package. It stands for `rest`, as seen from `depth` folders above `base`. */
const VIRTUAL = /^(?<base>.*)\/(?<name>__virtual__\/[^/]+)\/(?<depth>\d+)\/(?<rest>.*)$/;

/** Plug'n'Play reaches Yarn's global cache by relative paths. This moves its map to the same place in a copy. */
export function movePnpMap(text: string, from: string, relocate: Relocation): string {
  const to = relocate.path(from) ?? from;
  return text.replace(LOCATION, (location) => {
    const { base = '', name, depth = 0, rest = location } = VIRTUAL.exec(location)?.groups ?? {};
    const real = resolve(from, base, '../'.repeat(Number(depth)), rest);
    if (relocate.path(real)) return location;
    const moved = slashed(relative(join(to, base), real));
    const below = moved.replace(/^(\.\.\/)+/, '');
    return name ? `${base}/${name}/${(moved.length - below.length) / '../'.length}/${below}` : moved;
  });
}
