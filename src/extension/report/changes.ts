import { posix } from 'node:path';
import * as vscode from 'vscode';
import { recordedRun, sharedReader } from '../../core/features/report/details.ts';
import { type Span, spanOf } from '../../core/model/spans.ts';
import type { Entry, TreeChange } from '../../core/workspace/snapshots.ts';
import type { RunPart } from '../runs/target.ts';
import { plain } from '../text/plain.ts';

/** `from` is the earlier name of a file that was renamed. */
type Change = TreeChange & { from?: string };

export const SCHEME = 'donewhen';

/** A run's changes, or one turn's, in the editor's own diff views. */
export async function openChanges({ root, runId, turn, path }: RunPart): Promise<void> {
  const state = recordedRun(root, runId);
  const span = spanOf(state, turn);
  const all = span ? await changesIn(root, span) : [];
  const one = all.find((change) => change.path === path);
  const scope = turn === undefined ? 'the whole run' : `turn ${turn}`;
  if (one) await showOne(root, `${posix.basename(one.path)} in ${scope}`, one);
  else if (path === undefined && all.length > 0) await showChanges(root, `${state.info.loop}: ${scope}`, all);
  else void vscode.window.showInformationMessage(`No changes were recorded for ${scope}.`);
}

export async function showChanges(root: string, title: string, changes: Change[]): Promise<void> {
  const files = changes.map(({ path, from = path, before, after }) => [
    snapshotUri(root, path, after ?? before),
    before ? snapshotUri(root, from, before) : undefined,
    after ? snapshotUri(root, path, after) : undefined,
  ]);
  await vscode.commands.executeCommand('vscode.changes', plain(title), files);
}

async function showOne(root: string, title: string, { path, from = path, before, after }: Change): Promise<void> {
  const sides = [snapshotUri(root, from, before), snapshotUri(root, path, after)];
  await vscode.commands.executeCommand('vscode.diff', ...sides, plain(title));
}

/** The summary knows renames but lists only the first files, and the comparison has every file. */
async function changesIn(root: string, span: Span): Promise<Change[]> {
  const reader = sharedReader(root);
  const changes = new Map<string, Change>((await reader.compare(span.from, span.to)).map((one) => [one.path, one]));
  for (const { path, from } of (await reader.summarize(span.from, span.to)).files) {
    const [old, renamed] = [changes.get(from ?? ''), changes.get(path)];
    if (!old || !renamed) continue;
    changes.set(path, { ...renamed, from, before: old.before });
    changes.delete(old.path);
  }
  return [...changes.values()];
}

/** A file as it is in one snapshot. With no `entry` it is empty, as the missing side of a diff has to be. */
function snapshotUri(root: string, path: string, entry: Entry | null): vscode.Uri {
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
