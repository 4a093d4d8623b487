import * as vscode from 'vscode';
import { OFFER_TITLES } from '../../core/model/outcome.ts';
import { readRun } from '../../core/store/journal.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import { registerCommand } from '../commands/register.ts';
import { act, type RunAction } from '../runs/actions.ts';
import { NO_RUNS, pickRun, type RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { RunTerminal } from './pseudoterminal.ts';

type StepLink = vscode.TerminalLink & { action: RunAction; run: RunRef };

const TITLES = { ...OFFER_TITLES, 'open-changes': 'Open Changes', 'open-report': 'Open Report' };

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

  show(run: RunRef, kind: 'started' | 'watching' = 'watching'): void {
    const terminal = [...this.#open].find(([, { runId }]) => runId === run.runId)?.[0] ?? this.#create(run, kind);
    terminal.show(true);
  }

  /** The terminals are left to the window: closing one here would cancel its run. */
  dispose(): void {
    this.#subscriptions.dispose();
  }

  #create(run: RunRef, kind: 'started' | 'watching'): vscode.Terminal {
    const info = readRun(runFolder(run.root, run.runId))?.info;
    const terminal = vscode.window.createTerminal({
      name: `${plain(info?.loop ?? run.runId, 40)} · Donewhen`,
      iconPath: new vscode.ThemeIcon('sync'),
      pty: new RunTerminal(async () => run, kind),
    });
    // Those of ended runs would pile up, and History can show any of them again.
    for (const [older, { root, runId }] of this.#open) if (!isRunLive(root, runId)) older.dispose();
    this.#open.set(terminal, run);
    return terminal;
  }
}

/** Makes links of the next steps that an ending names, such as `Donewhen: Open Report`, for that terminal's run. */
function stepLinks(runIn: (terminal: vscode.Terminal) => RunRef | undefined): vscode.TerminalLinkProvider<StepLink> {
  return {
    provideTerminalLinks({ terminal, line }) {
      const run = runIn(terminal);
      return (Object.keys(TITLES) as (keyof typeof TITLES)[]).flatMap((action) => {
        const text = `Donewhen: ${TITLES[action]}`;
        const startIndex = line.indexOf(text);
        return run && startIndex >= 0
          ? [{ startIndex, length: text.length, tooltip: TITLES[action], action, run }]
          : [];
      });
    },
    handleTerminalLink: ({ action, run }) => void act(action, run),
  };
}
