import { join, posix } from 'node:path';
import { entriesOf } from '../store/files.ts';

const GENERATED =
  /(^|\/)(node_modules|\.?venv|dist|build|out|target|obj|coverage|htmlcov|test-results|__pycache__|\.\w*_?cache|\.(git|next|nuxt|tox|nyc_output|turbo|gradle|hypothesis|cc-writes)|[^/]+\.egg-info)\/$|\.(pyc|o|log|tsbuildinfo)$|(^|\/)\.(coverage|\w*cache|DS_Store)$/;

/** Editors' swap, lock and backup files, as ignore rules and as a pattern. */
export const EDITOR_RULES = ['.*.sw[a-p]', '.*.kate-swp', '*~', '.#*', '\\#*#', '*___jb_tmp___', '*___jb_old___'];
const EDITOR_FILE = /(^|\/)(\.[^/]+\.(sw[a-p]|kate-swp)|\.#[^/]*|#[^/]*#)$|(~|___jb_(tmp|old)___)$/;

/** Whether an ignored path is some tool's usual output. Folders end in a slash. */
export function isGenerated(path: string): boolean {
  return GENERATED.test(path) || EDITOR_FILE.test(path);
}

/** `.env`, `.env.local` or `test.env`, but not a template that stands in for one. */
export function isEnvFile(path: string): boolean {
  return /(^|\/)\.env(\.[^/]+)?$|\.env$/.test(path) && !/\.(example|sample|template|dist|sw[a-p])$/.test(path);
}

/** Whether Vim, Emacs or Kate has left the file beside `path` that shows it to be open. */
export function isOpenInEditor({ ignored }: { ignored: string[] }, path: string): boolean {
  const name = posix.basename(path);
  const marks = [`.${name.replace(/^\./, '')}.swp`, `.#${name}`, `#${name}#`, `.${name}.kate-swp`];
  return marks.some((mark) => ignored.includes(posix.join(posix.dirname(path), mark)));
}

export function isIgnored({ ignored }: { ignored: string[] }, path: string): boolean {
  return ignored.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry)));
}

/** Shallowest first. No further folder is opened once `most` entries have been seen. */
export function filesUnder(root: string, paths: readonly string[], most = Infinity): string[] {
  const files: string[] = [];
  const queue = [...paths];
  for (const path of queue) {
    if (isGenerated(path)) continue;
    if (!path.endsWith('/')) files.push(path);
    else if (queue.length < most) {
      for (const entry of entriesOf(join(root, path)).slice(0, most))
        queue.push(path + entry.name + (entry.isDirectory() ? '/' : ''));
    }
  }
  return files;
}
