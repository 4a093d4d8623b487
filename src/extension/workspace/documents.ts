import * as vscode from 'vscode';
import { pathInRoot } from '../../core/process/path-in-root.ts';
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

  const claim = (uris: readonly vscode.Uri[]) => {
    for (const { info } of runs.live) {
      for (const path of realPaths(uris).filter((path) => pathInRoot(info.worktree ?? info.root, path))) {
        sendMessage(runFolder(info.root, info.runId), { type: 'saved', path });
      }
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
