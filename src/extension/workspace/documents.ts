import { existsSync, readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { pathInRoot } from '../../core/process/paths.ts';
import { realPath } from '../../core/store/files.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { runFolder } from '../../core/store/paths.ts';
import { publishUnsaved } from '../../core/store/unsaved.ts';
import type { RunTracker } from '../runs/tracker.ts';

/** Tells runs what the person is editing, so that a save counts as theirs and no unsaved buffer is written over. */
export function shareDocuments(runs: RunTracker): vscode.Disposable {
  let published = '';
  const publish = () => {
    const open = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
    const dirty = open.filter(({ isDirty }) => isDirty).map(({ uri }) => uri);
    // This is called at every keystroke, and the list seldom changes.
    if (dirty.join() === published) return;
    published = dirty.join();
    publishUnsaved(realPaths(dirty));
  };

  // A run takes a save as a patch, so it has to know what the file held just before, the maker's edits included.
  const beforeSave = new Map<string, string>();
  const readBeforeSave = ({ document }: vscode.TextDocumentWillSaveEvent) => {
    for (const path of runs.live.length > 0 ? realPaths([document.uri]) : [])
      if (existsSync(path)) beforeSave.set(path, readFileSync(path, 'base64'));
  };

  const claim = (uris: readonly vscode.Uri[]) => {
    for (const path of realPaths(uris)) {
      for (const { info } of runs.live.filter(({ info, copy }) => pathInRoot(copy?.path ?? info.root, path)))
        sendMessage(runFolder(info.root, info.runId), { type: 'saved', path, before: beforeSave.get(path) });
      beforeSave.delete(path);
    }
    publish();
  };

  publish();
  const { workspace } = vscode;
  return vscode.Disposable.from(
    workspace.onDidOpenTextDocument(publish),
    workspace.onDidChangeTextDocument(publish),
    workspace.onDidCloseTextDocument(publish),
    workspace.onDidChangeNotebookDocument(publish),
    workspace.onDidCloseNotebookDocument(publish),
    workspace.onWillSaveTextDocument(readBeforeSave),
    workspace.onDidSaveTextDocument(({ uri }) => claim([uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => claim([uri])),
    workspace.onDidCreateFiles(({ files }) => claim(files)),
    workspace.onDidDeleteFiles(({ files }) => claim(files)),
    workspace.onDidRenameFiles(({ files }) => claim(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
    { dispose: () => published && publishUnsaved([]) },
  );
}

/** Runs know files by their real paths, and a workspace may have been opened through a link. */
function realPaths(uris: readonly vscode.Uri[]): string[] {
  return uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => realPath(fsPath));
}
