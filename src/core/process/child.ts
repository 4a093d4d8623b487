import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { execa, type ResultPromise as Subprocess } from 'execa';
import { type Descriptors, shellDescriptors } from './descriptors.ts';
import type { Environment } from './environment.ts';
import { shellInvocation } from './shell.ts';
import type { Supervisor } from './supervisor.ts';
import { contained } from './tree/contain.ts';
import { processTree, sendSignal, suspendAlong } from './tree/end.ts';
import { MARKS_VARIABLE } from './tree/family.ts';

export interface ChildOptions {
  argv: string[] | { command: string; shell?: string };
  cwd: string;
  /** The whole environment. */
  env: Environment;
  input?: string;
  keepStdinOpen?: boolean;
  inheritTerminal?: boolean;
  /** It spends money, so it may run only while this process does. */
  metered?: boolean;
  supervisor: Supervisor;
}

export interface Exit {
  exitCode: number | null;
  signal: string | null;
  startError?: string;
}

export interface PoliteStop {
  signal?: NodeJS.Signals;
  to?: 'pid' | 'group';
  ask?: () => void;
  graceMs: number;
}

export interface Child {
  pid: number | undefined;
  stdin: Writable | null;
  /** Output that nothing listens for at once is dropped. */
  stdout: Readable | null;
  stderr: Readable | null;
  /** Settles when the leader itself has exited. */
  exited: Promise<Exit>;
  /** Settles once the leader has exited, every descendant is gone and the pipes are drained. Never rejects. */
  ended: Promise<Exit>;
  /** The polite step if there is one, then TERM to the whole tree, then KILL. Resolves when all are gone. */
  stop(polite?: PoliteStop): Promise<void>;
}

/** Without /proc, a look costs a process. */
const LOOK_EVERY_MS = process.platform === 'linux' ? 250 : 500;
/** How long a pipe may stay open after the tree is gone. By then its writer is something we cannot reach. */
const DRAIN_MS = 250;

let childCount = 0;

export function startChild(options: ChildOptions): Child {
  const mark = `${options.supervisor.marker}.${++childCount}.`;
  const wantsDescriptors = !Array.isArray(options.argv) && !options.inheritTerminal;
  const descriptors = wantsDescriptors ? shellDescriptors(mark, options) : null;
  const subprocess = spawn(options, mark, descriptors?.stdio);
  descriptors?.handOver();
  if (subprocess instanceof Error) return neverStarted(Promise.resolve(subprocess.message));
  const { pid, stdin } = subprocess;
  const { stdout, stderr } = descriptors ?? subprocess;
  if (pid === undefined) return neverStarted(subprocess.then((result) => explainStart(result, options)));

  const untrack = options.supervisor.track(pid, options.metered ? mark : undefined);
  const tree = processTree(mark, [pid], pid);
  const looking = setInterval(tree.look, LOOK_EVERY_MS).unref();
  // One that has the terminal gets its Ctrl-Z from there.
  const detach = options.inheritTerminal ? undefined : suspendAlong(tree);
  let sweep: Promise<void> | undefined;
  const endTree = () => (sweep ??= tree.end().finally(() => clearInterval(looking)));

  // A child is free not to read its input.
  stdin?.on('error', () => {});
  if (options.input !== undefined) stdin?.write(options.input);
  if (!options.keepStdinOpen) stdin?.end();

  const outputs = [stdout, stderr].filter((stream) => stream !== null);
  const closed = Promise.all(outputs.map((stream) => new Promise((resolve) => stream.once('close', resolve))));
  const exited = new Promise<Exit>((resolve) => {
    subprocess.nodeChildProcess.once('exit', (exitCode, signal) => resolve({ exitCode, signal }));
  });
  const ended = exited.then(async (exit) => {
    await endTree();
    untrack();
    detach?.();
    await within(DRAIN_MS, closed);
    for (const stream of outputs) stream.destroy();
    await closed;
    return exit;
  });

  const stop = async (polite?: PoliteStop) => {
    if (polite && !sweep) {
      tree.look();
      polite.ask?.();
      // On Windows every signal is a kill, and one that would orphan the rest of the tree.
      if (polite.signal && process.platform !== 'win32') sendSignal(polite.to === 'group' ? -pid : pid, polite.signal);
      await within(polite.graceMs, exited);
    }
    await endTree();
    await ended;
  };
  return { pid, stdin, stdout, stderr, exited, ended, stop };
}

function spawn(options: ChildOptions, mark: string, stdio?: Descriptors['stdio']) {
  const { argv, cwd, env, input, keepStdinOpen, inheritTerminal } = options;
  const marks = [process.env[MARKS_VARIABLE], mark].filter(Boolean).join(',');
  const stdin = input !== undefined || keepStdinOpen ? 'pipe' : 'ignore';
  try {
    const invocation = contained(Array.isArray(argv) ? { argv } : shellInvocation(argv, env), mark, options);
    const [program = '', ...args] = invocation.argv;
    return execa(program, args, {
      cwd,
      env: { ...env, [MARKS_VARIABLE]: marks },
      extendEnv: false,
      stdio: inheritTerminal ? 'inherit' : ((stdio as ['pipe', 'pipe', 'pipe'] | undefined) ?? [stdin, 'pipe', 'pipe']),
      // A session of its own takes away the terminal, and on Windows would open a console window.
      detached: !inheritTerminal && process.platform !== 'win32',
      argv0: invocation.argv0,
      windowsVerbatimArguments: invocation.verbatim ?? false,
      buffer: false,
      cleanup: false,
      reject: false,
    }) as Subprocess;
  } catch (error) {
    return error as Error;
  }
}

function neverStarted(why: Promise<string>): Child {
  const ended = why.then((startError) => ({ exitCode: null, signal: null, startError }));
  const stop = async () => void (await ended);
  return { pid: undefined, stdin: null, stdout: null, stderr: null, exited: ended, ended, stop };
}

function explainStart({ code, originalMessage, cause }: Awaited<Subprocess>, { cwd }: ChildOptions): string {
  if (!existsSync(cwd)) return `the folder ${cwd} does not exist`;
  const program = (cause as NodeJS.ErrnoException | undefined)?.path ?? 'the program';
  if (code === 'ENOENT') return `${program} was not found`;
  if (code === 'EACCES') return `${program} is not executable`;
  if (code === 'E2BIG') return 'its arguments and environment are longer than this system allows';
  return originalMessage ?? 'it could not be started';
}

/** Waits for `promise` for at most `ms`, and then for one more round of input, which a busy moment may have delayed. */
function within(ms: number, promise: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve), ms);
    promise.then(resolve).finally(() => clearTimeout(timer));
  });
}
