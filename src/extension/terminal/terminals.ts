import * as vscode from 'vscode';
import { readRun } from '../../core/store/journal.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import { registerCommand } from '../commands/register.ts';
import { NO_RUNS, pickRun, type RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { stepLinks } from './links.ts';
import { RunTerminal } from './pseudoterminal.ts';

/** One terminal for each run that this window shows. */
export class RunTerminals implements vscode.Disposable {
  readonly #open = new Map<vscode.Terminal, RunRef>();
  readonly #subscriptions: vscode.Disposable;

  constructor(runs: RunTracker) {
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.onDidCloseTerminal((terminal) => this.#open.delete(terminal)),
      vscode.window.registerTerminalLinkProvider(stepLinks((terminal) => this.#open.get(terminal))),
      registerCommand('showTerminal', async (given?: unknown) => {
        const run = await pickRun(given, () => runs.history(), { question: 'Show which run?', none: NO_RUNS });
        if (run) this.show(run);
      }),
    );
    // After a reload, the runs that are still going come back. An interactive one has a terminal of its own.
    for (const { info } of runs.live) if (info.trigger === 'person' && !info.interactive) this.show(info);
  }

  show(run: RunRef): void {
    const terminal = [...this.#open].find(([, { runId }]) => runId === run.runId)?.[0] ?? this.#create(run);
    terminal.show(true);
  }

  /** The terminals are left to the window: closing one here would cancel its run. */
  dispose(): void {
    this.#subscriptions.dispose();
  }

  #create(run: RunRef): vscode.Terminal {
    const info = readRun(runFolder(run.root, run.runId))?.info;
    const terminal = vscode.window.createTerminal({
      name: `${plain(info?.loop ?? run.runId, 40)} · Donewhen`,
      iconPath: new vscode.ThemeIcon('sync'),
      pty: new RunTerminal(async () => run),
    });
    // Those of ended runs would pile up, and History can show any of them again.
    for (const [older, { root, runId }] of this.#open) if (!isRunLive(root, runId)) older.dispose();
    this.#open.set(terminal, run);
    return terminal;
  }
}
