import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isGuarded, type Scope } from '../originals/scope.ts';
import type { Trial } from '../trial.ts';
import { dependencyChange } from './dependencies.ts';
import { filesUnder, listFolder } from './files.ts';

const MOST_FILES = 10_000;
const INSTALLED = /(^|\/)(node_modules|\.?venv|\.?env|vendor)\/?$/;
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];
const NEVER_RUN = /^(\.(?!bin$|pnpm$).*|__pycache__|@types)$|\.(md|map|pyc|txt|d\.[cm]?ts)$/;

/** Files that no snapshot holds, that bear on a check, and that were written between the work's start and this check. */
export async function unseenEdits({ guard, now, startedAt }: Trial, scope: Scope): Promise<string[]> {
  const { root } = guard.site;
  const writtenSince = (since: number) => (path: string) => {
    const time = changeTime(join(root, path));
    return time > since && time < startedAt;
  };
  const old = now.ignored.filter((path) => guard.ignored.has(path) && !INSTALLED.test(path));
  const guarded = filesUnder(root, old).filter((path) => isGuarded(scope, path));
  const edited = [...guarded, ...(scope.kind === 'static' ? ['.git/info/exclude'] : [])].filter(
    writtenSince(guard.since),
  );

  const folders = now.ignored.filter((path) => INSTALLED.test(path)).map((path) => path.replace(/\/$/, ''));
  if (folders.length === 0 || (await dependencyChange(guard, now.tree)) !== 'none') return edited;
  for (const folder of folders) {
    // What a package manager wrote is older than the record that it leaves.
    const installed = INSTALL_RECORDS.map((name) => changeTime(join(root, folder, name)));
    const patched = findInstalled(root, folder, writtenSince(Math.max(guard.since, ...installed)));
    if (patched) edited.push(patched);
  }
  return edited;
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
