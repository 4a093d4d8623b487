import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { EXIT_CODES } from '../../core/model/exit-codes.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { requireTrust } from '../workspace/trust.ts';

export interface CliCall {
  program: string;
  args: string[];
  cwd: string;
  /** Added to the environment. */
  env: Record<string, string>;
}

export interface CliResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** How to start the bundled command line on the editor's own Node. Everything that runs comes through here. */
export function commandLine(args: string[], cwd: string): CliCall {
  requireTrust();
  const { extensionPath } = vscode.extensions.getExtension('donewhen.donewhen') as vscode.Extension<void>;
  const agentPath = vscode.workspace.getConfiguration('donewhen', vscode.Uri.file(cwd)).get('agentPath', '').trim();
  return {
    program: process.execPath,
    args: [join(extensionPath, 'dist', 'cli.js'), ...args],
    cwd,
    env: {
      // On the desktop the editor's Node is Electron, which would otherwise open a window.
      ELECTRON_RUN_AS_NODE: '1',
      ...(agentPath && { DONEWHEN_AGENT_PATH: resolve(cwd, agentPath.replace(/^~(?=[\\/]|$)/, homedir)) }),
    },
  };
}

/** Runs a verb to its end and gives what it printed. A refusal or a fault is thrown. */
export async function callCli(args: string[], cwd: string, signal?: AbortSignal): Promise<string> {
  const call = commandLine(args, cwd);
  const options = { cwd, env: { ...process.env, ...call.env }, signal, maxBuffer: Infinity, windowsHide: true };
  const exit = await new Promise<CliResult>((resolve) => {
    const child = execFile(call.program, call.args, options, (error, stdout, stderr) =>
      resolve({ exitCode: child.exitCode, stdout, stderr: child.pid ? stderr : String(error?.message) }),
    );
  });
  signal?.throwIfAborted();
  // A check that does not hold also exits non-zero, but with its findings and no complaint.
  if (exit.exitCode !== 0 && (errorEvent(exit.stdout) || !exit.stdout)) throw failureOf(exit);
  return exit.stdout;
}

/** Why the command line gave up, as the error that it had itself. */
export function failureOf({ exitCode, stdout, stderr }: CliResult): Error {
  const event = errorEvent(stdout);
  const message = event?.message ?? stderr.replace(/^donewhen: /, '').trim();
  if (exitCode === EXIT_CODES.refused) return new Refusal(event?.code ?? 'refused', message);
  return new Error(message || `Donewhen's process exited with code ${exitCode}, and printed nothing.`);
}

function errorEvent(output: string): { code: string; message: string } | undefined {
  const line = /^\{"type":"error".*\}$/m.exec(output)?.[0];
  return line ? JSON.parse(line) : undefined;
}
