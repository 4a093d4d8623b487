import type { Base } from './base.ts';

const LISTS_WHAT_IS_INSTALLED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|pdm|Pipfile)\.lock|patches\/.+)$/;
const REQUIREMENTS = /(^|\/)requirements[^/]*\.txt$/;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml)$/;
const LISTS = /(?<=(dependencies|overrides|resolutions)"?\s{0,9}[:=]\s{0,9}[[{])(?:"[^"\n]*"|[^\]}"])*/gi;

/**
 * What became of the project's declared dependencies since the work began. The installed ones are in no snapshot, so
 * once one is `replaced`, by another version or by none, the starting source can no longer be run as it was.
 */
export async function dependencyChange(
  { snapshots, tree: origin }: Base,
  tree: string,
): Promise<'none' | 'some' | 'replaced'> {
  let hasChanged = false;
  for (const { path, before, after } of await snapshots.compare(origin, tree)) {
    hasChanged ||= LISTS_WHAT_IS_INSTALLED.test(path);
    if (!REQUIREMENTS.test(path) && !MANIFEST.test(path)) continue;
    const was = declaredIn(path, before ? `${await snapshots.read(before)}` : '');
    const is = declaredIn(path, after ? `${await snapshots.read(after)}` : '');
    if (was.some((entry) => !is.includes(entry))) return 'replaced';
    hasChanged ||= is.length !== was.length;
  }
  return hasChanged ? 'some' : 'none';
}

function declaredIn(path: string, text: string): string[] {
  const lists = REQUIREMENTS.test(path) ? text : (text.match(LISTS) ?? []).join();
  return lists
    .split(/[,\n]/)
    .map((entry) => entry.replace(/\s|(?<!\S)#.*/g, ''))
    .filter(Boolean);
}
