import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { TreeChange } from '../../git/snapshots.ts';
import type { Guard } from '../guard.ts';
import { classifier } from '../originals/classify.ts';
import type { Scope } from '../originals/scope.ts';
import type { Trial } from '../trial.ts';
import { filesUnder, listFolder } from './files.ts';

const MOST_FILES = 10_000;
const INSTALLED = /(^|\/)(node_modules|\.?venv|\.?env|vendor)\/?$/;
const DECLARES_DEPENDENCIES =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|pdm|Pipfile)\.lock|requirements.*\.txt|patches\/.+)$/;
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];
const NEVER_RUN = /^(\.(?!bin$|pnpm$).*|__pycache__|@types)$|\.(md|map|pyc|txt|d\.[cm]?ts)$/;

/** Files that no snapshot holds, that bear on a check, and that were written between the work's start and this check. */
export async function unseenEdits({ guard, now, startedAt }: Trial, scope: Scope): Promise<string[]> {
  const { root } = guard.site;
  const writtenSince = (since: number) => (path: string) => {
    const time = changeTime(join(root, path));
    return time > since && time < startedAt;
  };
  const roleOf = classifier(guard, scope);
  const old = now.ignored.filter((path) => guard.ignored.has(path) && !INSTALLED.test(path));
  const guarded = filesUnder(root, old).filter((path) => scope.roles.some((role) => role === roleOf(path)));
  const edited = [...guarded, ...(scope.kind === 'static' ? ['.git/info/exclude'] : [])].filter(
    writtenSince(guard.since),
  );

  const folders = now.ignored.filter((path) => INSTALLED.test(path)).map((path) => path.replace(/\/$/, ''));
  if (folders.length === 0 || (await changesDependencies(guard, now.tree))) return edited;
  for (const folder of folders) {
    // What a package manager wrote is older than the record that it leaves.
    const installed = INSTALL_RECORDS.map((name) => changeTime(join(root, folder, name)));
    const patched = findInstalled(root, folder, writtenSince(Math.max(guard.since, ...installed)));
    if (patched) edited.push(patched);
  }
  return edited;
}

async function changesDependencies({ snapshots, origin }: Guard, tree: string): Promise<boolean> {
  const namesOthers = async ({ before, after }: TreeChange) => {
    const [was, is] = await Promise.all(
      [before, after].map(async (entry) => `${entry && (await snapshots.read(entry))}`),
    );
    const lists = (text = '') => text.match(/(dependencies|overrides|resolutions)"?\s*[:=]\s*[[{][^\]}]*/gi)?.join();
    return lists(was) !== lists(is);
  };
  for (const change of await snapshots.compare(origin, tree)) {
    if (DECLARES_DEPENDENCIES.test(change.path)) return true;
    if (/(^|\/)(package\.json|pyproject\.toml)$/.test(change.path) && (await namesOthers(change))) return true;
  }
  return false;
}

/** The launchers and the direct dependencies come first, so that a very large folder is cut off where it matters least. */
function findInstalled(root: string, folder: string, isWanted: (path: string) => boolean): string | undefined {
  const first = ['.bin', 'bin', ...directDependencies(join(root, posix.dirname(folder), 'package.json'))];
  const walked = new Set<string>();
  let looked = 0;
  for (const top of [...first.map((name) => `${folder}/${name}`), folder]) {
    const queue = isWorkspaceLink(root, top) ? [] : [top];
    for (const current of queue) {
      if (walked.has(current)) continue;
      walked.add(current);
      for (const entry of listFolder(join(root, current)).filter(({ name }) => !NEVER_RUN.test(name))) {
        const path = `${current}/${entry.name}`;
        if (++looked > MOST_FILES) return undefined;
        if (entry.isDirectory()) queue.push(path);
        else if (isWanted(path)) return path;
      }
    }
  }
  return undefined;
}

/** A package of the project's own, linked in: its files are in the snapshots. */
function isWorkspaceLink(root: string, path: string): boolean {
  try {
    return path.includes('node_modules/') && !realpathSync.native(join(root, path)).includes('node_modules');
  } catch {
    return false;
  }
}

function directDependencies(manifest: string): string[] {
  try {
    const { dependencies, devDependencies } = JSON.parse(new TextDecoder().decode(readFileSync(manifest)));
    return Object.keys({ ...dependencies, ...devDependencies });
  } catch {
    return [];
  }
}

/** Unlike the modification time, this cannot be set back. */
function changeTime(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return 0;
  }
}
