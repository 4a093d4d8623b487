import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../model/if-possible.ts';
import { entriesOf } from '../store/files.ts';
import { filesUnder } from './ignored-files.ts';

export const GIT_EXCLUDES = '.git/info/exclude';

const INSTALLED = /(^|\/)(node_modules|\.?venv|\.?env|vendor)\/$/;
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];
const NEVER_RUN = /^(\.(?!bin$|pnpm$).*|__pycache__|@types)$|\.(md|map|pyc|txt|d\.[cm]?ts)$/;

/** A stretch of time by the wall clock. No snapshot holds ignored files, so edits to them are found by their times. */
interface Period {
  from: number;
  to: number;
}

/** Among `ignored`, apart from installed packages and build output, the files that were written in that period. */
export function editedIgnoredFiles(root: string, ignored: string[], period: Period): string[] {
  const files = filesUnder(
    root,
    ignored.filter((path) => !INSTALLED.test(path)),
  );
  return [...files, GIT_EXCLUDES].filter((path) => wasWritten(join(root, path), period));
}

/** One file from each folder of installed packages that was written in that period, and not by a package manager. */
export function editedPackages(root: string, ignored: string[], period: Period, wasInstallExpected: boolean): string[] {
  return ignored
    .filter((folder) => INSTALLED.test(folder))
    .flatMap((folder) => {
      // What a package manager wrote is older than the record that it leaves.
      const records = [...INSTALL_RECORDS, ...(wasInstallExpected ? pythonRecords(join(root, folder)) : [])];
      const installedAt = Math.max(...records.map((name) => changeTime(join(root, folder, name))));
      if (wasInstallExpected && installedAt === 0) return [];
      return findWritten(root, folder, { ...period, from: Math.max(period.from, installedAt) }) ?? [];
    });
}

/** Whether anything has been installed or edited in a folder of packages, by whoever. */
export function packagesChangedSince(root: string, ignored: string[], from: number): boolean {
  return ignored.some((folder) => INSTALLED.test(folder) && findWritten(root, folder, { from, to: Infinity }));
}

/** A Python installer ends each package by writing the list of its files. */
function pythonRecords(environment: string): string[] {
  const libraries = ['Lib', ...entriesOf(join(environment, 'lib')).map(({ name }) => `lib/${name}`)];
  return libraries.flatMap((library) =>
    entriesOf(join(environment, library, 'site-packages'))
      .filter(({ name }) => name.endsWith('.dist-info'))
      .map(({ name }) => `${library}/site-packages/${name}/RECORD`),
  );
}

/** Links are not followed: those to the project's own packages lead to files that snapshots hold. */
function findWritten(root: string, top: string, period: Period): string | undefined {
  const queue = [top];
  for (const folder of queue) {
    for (const entry of entriesOf(join(root, folder)).filter(({ name }) => !NEVER_RUN.test(name))) {
      const path = folder + entry.name;
      if (entry.isDirectory()) queue.push(`${path}/`);
      else if (wasWritten(join(root, path), period)) return path;
    }
  }
  return undefined;
}

function wasWritten(path: string, { from, to }: Period): boolean {
  const time = changeTime(path);
  return time > from && time < to;
}

/** Unlike the modification time, this cannot be set back. */
function changeTime(path: string): number {
  return ifPossible(() => lstatSync(path).ctimeMs) ?? 0;
}
