import { posix } from 'node:path';
import picomatch from 'picomatch';
import { pathInRoot } from '../../process/paths.ts';
import type { Base } from '../base.ts';
import { folderOf } from '../conditions/kind.ts';
import { type FileRole, roleByName } from './roles.ts';

/** Names for what a check script loads and that is never the thing being checked. */
const CHECK_PART = /(^|[^a-z])(assert(ions?|s)?|expected|harness)([^a-z]|$)/i;

export type Classifier = (path: string) => FileRole | 'editable' | undefined;

/** What one condition's command says about files. */
interface Mentions {
  roles: ReadonlyMap<string, FileRole | 'editable'>;
  /** Paths and globs that are handed to a test runner. */
  tests: string[];
  scriptText: string;
}

/** A path's role for one condition. The loop has the first word, then the command, and then the file's name. */
export function classifier({ loop, site }: Base, { roles, tests, scriptText }: Mentions): Classifier {
  const [isEditable, isProtected, isHandedToRunner] = [
    anywhere(loop.editable),
    anywhere(loop.protect),
    atOrUnder(tests),
  ];
  const schemas = loop.done.flatMap((condition) =>
    'body' in condition && typeof condition.body.schema === 'string'
      ? [pathInRoot(site.root, folderOf(condition, site), condition.body.schema)]
      : [],
  );

  return (path) => {
    const local = inWorkspace(site, path);
    if (isEditable(local) || roles.get(path) === 'editable') return 'editable';
    if (isProtected(local) || schemas.includes(path) || isLoopFile(path)) return 'named';
    const { base, name } = posix.parse(path);
    const isCalledByScript = CHECK_PART.test(base) && scriptText.includes(name);
    const mentioned = roles.get(path) ?? (isHandedToRunner(path) ? 'test' : undefined);
    return mentioned ?? roleByName(local) ?? (isCalledByScript ? 'script' : undefined);
  };
}

/** Names count from the workspace folder, or a project kept under `tests/` would be all tests. */
export function inWorkspace({ root, folder }: Base['site'], path: string): string {
  return root === folder ? path : posix.relative(`/${pathInRoot(root, folder) ?? ''}`, `/${path}`);
}

export function isLoopFile(path: string): boolean {
  return /(^|\/)\.donewhen\/[^/]+\.ya?ml$/i.test(path);
}

/** As in `.gitignore`: a folder covers what is in it, and a pattern without a slash matches at any depth. */
function anywhere(globs: readonly string[]): (path: string) => boolean {
  return atOrUnder(
    globs.map((glob) => glob.replace(/\/$/, '')).map((glob) => (glob.includes('/') ? glob : `**/${glob}`)),
  );
}

function atOrUnder(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => [glob, `${glob}/**`]);
  return picomatch(patterns, { dot: true });
}
