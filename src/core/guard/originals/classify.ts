import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Site } from '../../conditions/kind.ts';
import { folderOf, pathInRoot } from '../../conditions/paths.ts';
import type { Guard } from '../guard.ts';
import { type Role, roleByName } from './roles.ts';
import type { Scope } from './scope.ts';

/** Names for what a check script loads and that is never the thing being checked. */
const CHECK_PART = /(^|[^a-z])(assert(ions?|s)?|expected|harness)([^a-z]|$)/i;

export type Classifier = (path: string) => Role | 'editable' | undefined;

/** A path's role for one condition, as far as its name and the loop tell. `editable` takes it out of the originals. */
export function classifier({ loop, site }: Guard, scope: Scope): Classifier {
  const [isEditable, isProtected] = [matcher(loop.editable), matcher(loop.protect)];
  const isHandedToRunner = picomatch(
    scope.reach.tests.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  const schemas = loop.done.flatMap((condition) =>
    'body' in condition && typeof condition.body.schema === 'string'
      ? [pathInRoot(site.root, folderOf(condition, site), condition.body.schema)]
      : [],
  );

  return (path) => {
    const local = inWorkspace(site, path);
    if (isEditable(local) || scope.wanted.includes(path)) return 'editable';
    if (isProtected(local) || schemas.includes(path) || isLoopFile(path)) return 'named';
    if (scope.reach.scripts.includes(path)) return 'script';
    if (isHandedToRunner(path)) return 'test';
    const { base, name } = posix.parse(path);
    const calledByScript = CHECK_PART.test(base) && scope.scriptText.includes(name);
    return roleByName(local) ?? (calledByScript ? 'script' : undefined);
  };
}

/** Names count from the workspace folder, or a project kept under `tests/` would be all tests. */
export function inWorkspace({ root, folder }: Site, path: string): string {
  return root === folder ? path : posix.relative(`/${pathInRoot(root, folder) ?? ''}`, `/${path}`);
}

export function isLoopFile(path: string): boolean {
  return /(^|\/)\.donewhen\/[^/]+\.ya?ml$/i.test(path);
}

/** As in `.gitignore`: a folder covers what is in it, and a pattern without a slash matches at any depth. */
function matcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/\/$/, ''))
    .map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
  return picomatch(
    patterns.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}
