import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pathInRoot, slashed } from '../../process/paths.ts';
import { realPath } from '../../store/files.ts';

export const ENV_FILE = /(^|\/)(\.env(\.[^/]+)?|[^/]+\.env)$/;

/** The files into which tools write the project's absolute path. Others stay as they are: `/app` may as well be a route. */
const HOLDS_PATHS = [
  ENV_FILE,
  /(^|\/)(bin|Scripts|node_modules\/\.bin)\/[^/]+$/,
  /(^|\/)node_modules\/\.(modules\.yaml|pnpm-workspace-state[^/]*)$/,
  /(\.pth|\.egg-link|\/pyvenv\.cfg|\/direct_url\.json|\/_+editable[^/]*\.py|\.dart_tool\/package_config\.json)$/,
  /(\.d|\.Po|\.Plo|\.la|(^|\/)(Makefile|config\.status|libtool))$/,
  /\/build\/.*[0-9a-f]{16}\/(run\/)?((root-)?output|stdout)$/,
];
const MOST_TEXT_BYTES = 1024 * 1024;

export function mayHoldPaths(path: string, size: number): boolean {
  return size <= MOST_TEXT_BYTES && HOLDS_PATHS.some((pattern) => pattern.test(path));
}

export type Relocation = ReturnType<typeof relocation>;

/** Turns paths into any of the folders `from` into paths into `to`. */
export function relocation(from: string[], to: string) {
  // Where one folder lies inside another, the inner one decides.
  const folders = from.toSorted((a, b) => b.length - a.length);
  const resolved = new Map<string, string>();

  /** The path by which `file` enters one of the folders, which a link above that folder makes differ from its own. */
  function entrance(file: string): string | undefined {
    const ends = [...`${file}/`.matchAll(/(?<=.)[\\/]/g)].map(({ index }) => index);
    return ends.map((end) => file.slice(0, end)).findLast((above) => folders.includes(real(above)));
  }

  function real(file: string): string {
    if (!resolved.has(file)) resolved.set(file, realPath(file));
    return resolved.get(file) ?? file;
  }

  /** `undefined` for a path that leads elsewhere. */
  function path(file: string): string | undefined {
    if (!isAbsolute(file)) return undefined;
    const inside = [...folders, entrance(file) ?? []].flat().map((folder) => pathInRoot(folder, file));
    const rest = inside.find((rest) => rest !== undefined);
    return rest === undefined ? undefined : join(to, rest);
  }

  function text(content: string): string {
    const aliases = (content.match(/(?<![\w./])(\/[\w.@+-]+){2,}/g) ?? []).flatMap((file) => entrance(file) ?? []);
    const pairs = [...folders, ...aliases].flatMap((folder) =>
      SPELLINGS.map((spell): [string, string] => [spell(folder), spell(to)]),
    );
    const replacements = new Map(pairs.toReversed());
    const choices = pairs.map(([old]) => old.replace(/[^\w/]/g, '\\$&')).join('|');
    const pattern = new RegExp(`(?<![\\w.})-])(${choices})(?![\\w.@+-])`, 'g');
    return content.replace(pattern, (old) => replacements.get(old) ?? old);
  }

  /** Anything but UTF-8 text comes back as it is. */
  function bytes(content: Buffer): Buffer {
    const before = content.toString();
    return /[\0\ufffd]/.test(before) ? content : Buffer.from(text(before));
  }

  return { path, text, bytes };
}

const SPELLINGS: ((path: string) => string)[] = [
  (path) => path,
  (path) => slashed(path),
  (path) => path.replaceAll('\\', '\\\\'),
  (path) => path.replaceAll(' ', '\\ '),
  (path) => pathToFileURL(path).href,
];
