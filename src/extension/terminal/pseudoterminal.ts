import * as vscode from 'vscode';
import { EXIT_CODES, exitCodeFor } from '../../core/model/exit-codes.ts';
import { plain } from '../../core/present/terminal/text.ts';
import { createRenderer } from '../../core/present/terminal.ts';
import { followRun } from '../../core/store/follow.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import type { RunRef } from '../runs/target.ts';

const CTRL_C = '\x03';

/** A run's journal as a terminal, from its first line. Ctrl-C cancels the run, and so does killing the terminal that started it. */
export class RunTerminal implements vscode.Pseudoterminal {
  readonly #written = new vscode.EventEmitter<string>();
  readonly #finished = new vscode.EventEmitter<number>();
  readonly #closed = new AbortController();
  #run?: Promise<RunRef>;
  readonly onDidWrite = this.#written.event;
  /** Only a task's terminal closes with its run. Any other stays, to be read. */
  readonly onDidClose?: vscode.Event<number>;

  /** `begin` is called once the terminal is on the screen, since it drops what is written before that. */
  constructor(
    private readonly begin: () => Promise<RunRef>,
    private readonly kind: 'task' | 'started' | 'watching',
  ) {
    if (kind === 'task') this.onDidClose = this.#finished.event;
  }

  async open(dimensions?: vscode.TerminalDimensions): Promise<void> {
    try {
      this.#run = this.begin();
      this.#finished.fire(await this.#follow(await this.#run, dimensions?.columns));
    } catch (error) {
      this.#write(`${plain(error instanceof Error ? error.message : String(error))}\n`);
      this.#finished.fire(EXIT_CODES.refused);
    }
  }

  handleInput(data: string): void {
    if (data.includes(CTRL_C)) this.#cancel();
  }

  close(): void {
    this.#closed.abort();
    if (this.kind === 'watching') return;
    // A reload closes terminals too. Which of the two this is shows only in the event that follows.
    const closing = vscode.window.onDidCloseTerminal(({ exitStatus }) => {
      closing.dispose();
      if (exitStatus?.reason !== vscode.TerminalExitReason.Shutdown) this.#cancel();
    });
  }

  async #follow({ root, runId }: RunRef, columns?: number): Promise<number> {
    const renderer = createRenderer({ color: true, columns, surface: 'editor' });
    let exitCode = EXIT_CODES.stopped;
    await followRun(
      runFolder(root, runId),
      {
        onActivity: (activity) => this.#write(renderer.activity(activity)),
        onEvent: (event, state) => {
          this.#write(renderer.event(event, state));
          if (state.ending) exitCode = exitCodeFor(state.ending);
        },
      },
      this.#closed.signal,
    );
    return exitCode;
  }

  async #cancel(): Promise<void> {
    const run = await this.#run?.catch(() => undefined);
    if (run && isRunLive(run.root, run.runId)) sendMessage(runFolder(run.root, run.runId), { type: 'cancel' });
  }

  #write(text: string): void {
    if (text) this.#written.fire(text.replaceAll('\n', '\r\n'));
  }
}
