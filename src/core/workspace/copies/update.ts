import { chmodSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import type { Environment } from '../../process/environment.ts';
import { errorCode, makeFolder } from '../../store/files.ts';
import { GitError } from '../git.ts';
import { fingerprintsTiedToSource, ownBuildFolder } from './cargo.ts';
import { type CopySource, envFilesIn, listContents } from './contents.ts';
import { environmentFor } from './environment.ts';
import { removeAll } from './folders.ts';
import { checkRecordedLinks, linkSurroundings } from './links.ts';
import { mirror } from './mirror.ts';
import { followIfIgnored, makePrivateRepository } from './private-repository.ts';
import { relocation } from './relocate.ts';

export interface CopyRequest extends CopySource {
  /** In files. Called only once an update has taken a second, and then every two seconds. */
  onProgress?(done: number, total: number): void;
}

export interface CopyResult {
  /** The variables that aim tools at the copy, to be laid over the environment. */
  env: Environment;
  /** The ignored `.env` files that were copied. They still name the person's services. */
  envFiles: string[];
}

const FIRST_PROGRESS_MS = 1000;
const PROGRESS_EVERY_MS = 2000;

/** Makes `copy` the source's folder with `tree` in place of its recorded files, whatever it held. `size` is in bytes. */
export async function updateCopy(slot: string, copy: string, request: CopyRequest) {
  try {
    return await update(slot, copy, request);
  } catch (error) {
    const isFromTheSystem = error instanceof GitError || /^E[A-Z]+$|^disk-full$/.test(errorCode(error));
    if (!isFromTheSystem || request.signal.aborted) throw error;
    throw new Refusal('no-copy', `copying it failed (${(error as Error).message})`);
  }
}

async function update(slot: string, copy: string, request: CopyRequest): Promise<CopyResult & { size: number }> {
  const { source, files, bare, signal } = request;
  const onProgress = throttled(request.onProgress);
  const relocate = relocation([source.workTree, source.root], copy);
  const contents = await listContents(request);
  const { recorded, mirrored, repositories } = contents;
  const paths = [...recorded.keys()];
  for (const path of fingerprintsTiedToSource(source.workTree, mirrored, relocate)) mirrored.delete(path);
  const isRust = paths.some((path) => path.endsWith('Cargo.toml'));
  const cargo = isRust ? ownBuildFolder(source.root, join(slot, 'cargo'), relocate) : undefined;
  if (!bare) await checkRecordedLinks(source, recorded, relocate);

  if (bare || !lstatSync(copy, { throwIfNoEntry: false })?.isDirectory()) await removeAll(copy);
  chmodSync(makeFolder(copy), 0o700);
  const size = await mirror({ copy, source, contents, relocate, hasOuterBuild: !!cargo, signal, onProgress });
  await linkSurroundings(copy, source, recorded, relocate);
  for (const top of repositories)
    await makePrivateRepository(join(source.workTree, top), join(copy, top), {
      ignored: top ? [] : files.ignored,
      isFromCopy: source.workTree !== source.root,
    });
  const isOutermost = (path: string) => !repositories.some((top) => path.startsWith(`${top}/`));
  await followIfIgnored(
    copy,
    paths.filter((path) => recorded.get(path)?.differs && isOutermost(path)),
  );

  const env = { ...environmentFor({ slot, copy, root: source.root, contents, relocate, bare }), ...cargo };
  return { size, env, envFiles: envFilesIn(contents) };
}

function throttled(report: CopyRequest['onProgress']): (done: number, total: number) => void {
  let dueAt = Date.now() + FIRST_PROGRESS_MS;
  return (done, total) => {
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + PROGRESS_EVERY_MS;
    report?.(done, total);
  };
}
