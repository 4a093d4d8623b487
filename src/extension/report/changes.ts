import { posix } from 'node:path';
import * as vscode from 'vscode';
import { recordedRun, sharedReader } from '../../core/drivers/report-details.ts';
import type { Span } from '../../core/model/page.ts';
import { spanOf } from '../../core/model/report.ts';
import { plain } from '../text/plain.ts';
import type { RunPart } from './register.ts';
import { snapshotUri } from './snapshot-files.ts';

/** One file's name on each side of a diff, absent where the file is. */
interface Pair {
  path: string;
  before?: string;
  after?: string;
}

/** A run's changes, or one turn's, in the editor's own diff views. */
export async function openChanges({ root, runId, turn, path }: RunPart): Promise<void> {
  const state = recordedRun(root, runId);
  const span = spanOf(state, turn);
  const all = span ? await pairsIn(root, span) : [];
  const pairs = path === undefined ? all : all.filter((pair) => pair.path === path);
  const [first] = pairs;
  const scope = turn === undefined ? 'whole run' : `turn ${turn}`;
  if (!span || !first) {
    void vscode.window.showInformationMessage(
      `No changes were recorded for ${turn === undefined ? 'this run' : scope}.`,
    );
  } else if (path === undefined) {
    const uri = (tree: string, name?: string) => (name === undefined ? undefined : snapshotUri(root, tree, name));
    const files = pairs.map(({ path, before, after }) => [
      uri(span.to, path),
      uri(span.from, before),
      uri(span.to, after),
    ]);
    await vscode.commands.executeCommand('vscode.changes', plain(`${state.info.loop}: ${scope}`), files);
  } else {
    const side = (tree: string, name?: string) => snapshotUri(root, name === undefined ? null : tree, name ?? path);
    const title = plain(`${posix.basename(path)} (${scope})`);
    await vscode.commands.executeCommand(
      'vscode.diff',
      side(span.from, first.before),
      side(span.to, first.after),
      title,
    );
  }
}

/** The summary knows renames but lists only the first files, and the comparison has every file. */
async function pairsIn(root: string, { from, to }: Span): Promise<Pair[]> {
  const reader = sharedReader(root);
  const [changes, summary] = await Promise.all([reader.compare(from, to), reader.summarize(from, to)]);
  const oldNames = new Map(summary.files.flatMap((file) => (file.from ? [[file.path, file.from]] : [])));
  const renamedAway = new Set(oldNames.values());
  return changes
    .filter(({ path }) => !renamedAway.has(path))
    .map(({ path, before, after }) => ({
      path,
      before: before ? path : oldNames.get(path),
      after: after ? path : undefined,
    }));
}
