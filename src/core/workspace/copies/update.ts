import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import type { Environment } from '../../process/environment.ts';
import { errorCode, makeFolder } from '../../store/files.ts';
import { GitError } from '../git.ts';
import { listContents, type Selection } from './contents.ts';
import { environmentFor } from './environment.ts';
import { removeAll } from './folders.ts';
import { checkRecordedLinks, linkSurroundings } from './links.ts';
import { mirror } from './mirror.ts';
import { makePrivateRepository } from './private-repository.ts';
import { ENV_FILE, relocation } from './relocate.ts';

export interface CopyRequest extends Selection {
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
  const entries = new Map([...contents.recorded].map(([path, { entry }]) => [path, entry]));
  if (!bare) await checkRecordedLinks(source, entries, relocate);
  else await removeAll(copy);
  makeFolder(copy);

  const size = await mirror({
    copy,
    stampsFile: join(slot, 'stamps.json'),
    source,
    contents,
    relocate,
    signal,
    onProgress,
  });
  await linkSurroundings(copy, source, entries, relocate);
  for (const top of contents.repositories)
    await makePrivateRepository(join(source.workTree, top), join(copy, top), top ? [] : files.ignored);
  const envFiles = [...contents.mirrored.keys()].filter(
    (path) => ENV_FILE.test(path) && !/node_modules|site-packages/.test(path),
  );
  return { size, env: environmentFor({ slot, copy, source, contents, relocate }), envFiles: envFiles.sort() };
}

function throttled(report: CopyRequest['onProgress']): (done: number, total: number) => void {
  let dueAt = Date.now() + FIRST_PROGRESS_MS;
  return (done, total) => {
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + PROGRESS_EVERY_MS;
    report?.(done, total);
  };
}
