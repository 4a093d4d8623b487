import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Invocation, quoteArgument } from '../shell.ts';

/** The program finds its verb after the first space of its command line, so it must not be named there by its path. */
const NAME = 'job';

let isUsable: boolean | undefined;

/** Whether children run in job objects. A company's policy may forbid a program that nobody has signed. */
export function hasJobs(): boolean {
  isUsable ??= askJob('started', process.pid) !== '';
  return isUsable;
}

/** Runs one of the short verbs of job.c, and gives what it printed. */
export function askJob(verb: 'suspend' | 'resume' | 'started', pid: number): string {
  const options = { argv0: NAME, encoding: 'utf8', windowsHide: true } as const;
  return spawnSync(jobProgram(), [verb, String(pid)], options).stdout ?? '';
}

/**
 * The same invocation inside a job object, which no descendant can leave. Its first word is a full path. A batch file,
 * such as npm's shim of an agent, needs cmd.exe to run it.
 */
export function inJob({ argv, verbatim }: Invocation): Invocation {
  const [program = '', ...args] = argv;
  const launch = (...words: string[]) => ({ argv: [jobProgram(), 'run', ...words], argv0: NAME, verbatim });
  if (verbatim) return launch(`"${program}"`, ...args);
  if (!/\.(cmd|bat)$/i.test(program)) return launch(...argv);
  if (argv.some((word) => /[\r\n]/.test(word))) throw new Error(`${program} cannot be given a line break`);
  const line = argv.map((word) => quoteArgument(word, 'win32')).join(' ');
  return inJob({ argv: [process.env.ComSpec ?? 'cmd.exe', '/d', '/v:off', '/s', '/c', `"${line}"`], verbatim: true });
}

/** The bundles, their chunks and the source each lie at another depth in the package. */
function jobProgram(folder = import.meta.dirname): string {
  const path = join(folder, 'media', 'windows', 'job.exe');
  return existsSync(path) || dirname(folder) === folder ? path : jobProgram(dirname(folder));
}
