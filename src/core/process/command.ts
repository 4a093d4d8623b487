import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import stripAnsi from 'strip-ansi';
import { clip } from '../model/format.ts';
import { byWholeLines, headAndTail } from './capture.ts';
import { startChild } from './child.ts';
import type { Environment } from './environment.ts';
import { type Mask, secretMasker } from './secrets.ts';
import type { Supervisor } from './supervisor.ts';

export interface CommandOptions {
  /** A line for the shell, or a program with its arguments. */
  command: string | string[];
  shell?: string;
  cwd: string;
  env: Environment;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  logFile?: string;
  /** For the log. By default it masks the secrets of `env`. */
  mask?: Mask;
  supervisor: Supervisor;
}

export interface CommandResult {
  /** `null` if it was ended by a signal or by us, whatever it then exited with. */
  exitCode: number | null;
  /** Stdout and stderr together, without terminal escapes. */
  output: string;
  stdout: string;
  /** The middle of the output was left out. */
  truncated: boolean;
  timedOut: boolean;
  aborted: boolean;
  /** Why the command could not be run at all. */
  notStarted?: string;
  ms: number;
}

const MOST_OUTPUT = 16 * 1024 * 1024;
/** Nothing can be counted in output with a gap, so more of it would only cost its readers ten times its size. */
const ENDS_OF_A_FLOOD = 1024 * 1024;
/** A longer delay overflows, and the timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How shells say that they could not run something. The last is a batch file's. */
const CANNOT_RUN: Record<number, string> = { 126: 'not executable', 127: 'not found', 9009: 'not found' };
/** `cmd /c` and PowerShell exit 1 instead, as a failing check does, so only their words tell. */
const NOT_RECOGNIZED = /^.*' is not recognized as (?:an internal or external command|(?:the|a) name of a cmdlet)/m;

/** Runs a shell command to its end, and that of everything it started. */
export async function runCommand(options: CommandOptions): Promise<CommandResult> {
  const { command, shell, cwd, env, input, timeoutMs = Infinity, signal, logFile, supervisor } = options;
  if (signal?.aborted) {
    return { exitCode: null, output: '', stdout: '', truncated: false, timedOut: false, aborted: true, ms: 0 };
  }

  const began = performance.now();
  const child = startChild({
    argv: Array.isArray(command) ? command : { command, shell },
    cwd,
    env,
    input,
    supervisor,
  });
  const both = headAndTail(MOST_OUTPUT, ENDS_OF_A_FLOOD);
  const stdout = headAndTail(MOST_OUTPUT, ENDS_OF_A_FLOOD);
  const [fromStdout, fromStderr] = [byWholeLines(both), byWholeLines(both)];

  child.stdout?.on('data', stdout.add).on('data', fromStdout.add);
  child.stderr?.on('data', fromStderr.add);

  let cut: 'timeout' | 'abort' | undefined;
  const cutShort = (why: typeof cut) => {
    cut ??= why;
    void child.stop();
  };
  const abort = () => cutShort('abort');
  const timer = setTimeout(cutShort, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timeout');
  signal?.addEventListener('abort', abort);
  // Ending what it left behind is our time, not the command's.
  await child.exited;
  clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  const exit = await child.ended;

  fromStdout.flush();
  fromStderr.flush();
  const { text, truncated } = both.read();
  const output = stripAnsi(text);
  const exitCode = cut ? null : exit.exitCode;
  if (logFile) writeLog(logFile, (options.mask ?? secretMasker([env]))(exit.startError ?? output));
  return {
    exitCode,
    output,
    stdout: stripAnsi(stdout.read().text),
    truncated,
    timedOut: cut === 'timeout',
    aborted: cut === 'abort',
    notStarted: exit.startError ?? shellComplaint(exitCode, output),
    ms: Math.round(performance.now() - began),
  };
}

function shellComplaint(exitCode: number | null, output: string): string | undefined {
  const meaning = CANNOT_RUN[exitCode ?? 0];
  if (!meaning) return exitCode === 1 && output.length < 1000 ? NOT_RECOGNIZED.exec(output)?.[0] : undefined;
  const lines = output.slice(-4096).split('\n');
  const said = lines.findLast((line) =>
    /not found|no such file|denied|cannot|not recognized|is a directory/i.test(line),
  );
  return said ? clip(said.trim(), 300) : `exit ${exitCode}: ${meaning}`;
}

function writeLog(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
  } catch {
    // A full disk costs the log, and does not change what the command proved.
  }
}
