import * as vscode from 'vscode';
import { sharedReader } from '../../core/features/report/details.ts';
import type { Entry } from '../../core/workspace/snapshots.ts';

export const SCHEME = 'donewhen';

/** A file as it is in one snapshot. With no `entry` it is empty, as the missing side of a diff has to be. */
export function snapshotUri(root: string, path: string, entry: Entry | null): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify({ root, entry }) });
}

/** Snapshots as a file system, so that the editor's own diff views do the drawing. They never change. */
export const snapshotFiles: vscode.FileSystemProvider = {
  onDidChangeFile: () => vscode.Disposable.from(),
  watch: () => vscode.Disposable.from(),
  stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await readFile(uri)).length }),
  readFile,
  readDirectory: () => [],
  createDirectory: refuse,
  writeFile: refuse,
  delete: refuse,
  rename: refuse,
};

async function readFile(uri: vscode.Uri): Promise<Uint8Array> {
  if (!uri.query) throw vscode.FileSystemError.FileNotFound(uri);
  const { root, entry } = JSON.parse(uri.query);
  if (entry === null) return new Uint8Array();
  return sharedReader(root).read(entry);
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
