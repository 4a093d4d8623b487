import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Refusal } from '../model/refusal.ts';

/** Where git runs: in the snapshot store or in the user's repository. */
export interface GitContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Options that go before the verb. */
  options?: string[];
}

interface GitCall {
  input?: Buffer | string;
  /** Git is ended once it has printed more than this. */
  maxBytes?: number;
}

export class GitError extends Error {
  override readonly name = 'GitError';
}

/** Runs git to its end and gives what it printed. */
export function git(
  context: GitContext,
  args: string[],
  { input, maxBytes = Infinity }: GitCall = {},
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = startGit(context, args, reject);
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) return;
      resolve(Buffer.concat(chunks));
      child.stdout.destroy();
    });
    child.on('close', (code) => code === 0 && resolve(Buffer.concat(chunks)));
    child.stdin.end(input);
  });
}

/** For a verb that answers in one line. */
export async function gitLine(context: GitContext, args: string[], call?: GitCall): Promise<string> {
  return (await git(context, args, call)).toString().replace(/\r?\n$/, '');
}

/** For a question that git answers by failing: no such ref, no such setting, a conflict. */
export async function orNull<T>(answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}

export function startGit(
  { cwd, env, options = [] }: GitContext,
  args: string[],
  onFailure: (error: Error) => void,
): ChildProcessWithoutNullStreams {
  // In a group of its own, or the Ctrl-C that cancels a run would also end the snapshot that is being taken.
  const child = spawn('git', [...options, ...args], { cwd, env, detached: !isWindows, windowsHide: true });
  let complaint = '';
  child.stderr.on('data', (chunk) => {
    complaint = `${complaint}${chunk}`.slice(-2000);
  });
  // A git that stops reading has failed, and its exit says why.
  child.stdin.on('error', () => {});
  child.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') onFailure(error);
    else onFailure(existsSync(cwd) ? noGit() : new GitError(`The folder ${cwd} is gone.`));
  });
  child.on('close', (code, signal) => {
    const why = complaint.trim() || `it ended with ${signal ?? code}`;
    if (code !== 0) onFailure(explainFullDisk(new GitError(`git ${args[0]} failed: ${why}`)));
  });
  return child;
}

/** Our environment without the `GIT_*` variables that a hook or an alias sets, which would aim git elsewhere. */
export function gitEnvironment(keep?: RegExp): NodeJS.ProcessEnv {
  const kept = ([name]: [string, unknown]) => !/^GIT_(?!EXEC_PATH$)/i.test(name) || keep?.test(name);
  return { ...Object.fromEntries(Object.entries(process.env).filter(kept)), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' };
}

/** A full disk is no fault in Donewhen and no damage to repair. Other errors come back as they are. */
export function explainFullDisk<T>(error: T): T | Refusal {
  if (!(error instanceof Error) || error instanceof Refusal) return error;
  if (!/ENOSPC|EDQUOT|No space left|Out of diskspace|quota exceeded/i.test(error.message)) return error;
  return new Refusal(
    'disk-full',
    `The disk is full. Free some space, or set DONEWHEN_HOME to a folder on another disk. (${error.message})`,
  );
}

export const isWindows = process.platform === 'win32';

function noGit(): Refusal {
  return new Refusal(
    'no-git',
    'Donewhen takes its snapshots with git, which is not on the PATH. Install git 2.32 or later.',
  );
}
