import type { Environment } from '../environment.ts';
import { findProgram, type Invocation } from '../shell.ts';
import { hasJobs, inJob } from '../windows/job.ts';
import { digitsOf, lockLimitOf } from './limit-mark.ts';

/**
 * Starts a program in such a way that none of its descendants can slip out of sight: on Windows in a job object, and
 * on Linux with `mark` in a resource limit. One that is missing is left as it is, so that the system says why it failed.
 */
export function contained(invocation: Invocation, mark: string, where: { env: Environment; cwd: string }): Invocation {
  const [name = '', ...args] = invocation.argv;
  const program = findProgram(name, where.env, where.cwd);
  if (!program) return invocation;
  if (process.platform === 'win32') {
    const located = { ...invocation, argv: [program, ...args] };
    return hasJobs() ? inJob(located) : located;
  }
  // prlimit becomes the program, so the pid and the exit code are the program's own.
  const prlimit = lockLimitOf('self').hard === 'unlimited' && findProgram('prlimit', { PATH: '/usr/bin:/bin' });
  return prlimit ? { argv: [prlimit, `--locks=${digitsOf(mark)}:`, '--', ...invocation.argv] } : invocation;
}
