import { posix } from 'node:path';
import * as vscode from 'vscode';
import { recordedRun, sharedReader } from '../../core/features/report/details.ts';
import type { Span } from '../../core/model/page.ts';
import { spanOf } from '../../core/model/report.ts';
import type { TreeChange } from '../../core/workspace/snapshots.ts';
import type { RunPart } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { snapshotUri } from './snapshot-files.ts';

/** `from` is the earlier name of a file that was renamed. */
type Change = TreeChange & { from?: string };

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
