import { runInNewContext } from 'node:vm';

const LIMIT_MS = 10_000;

/**
 * Runs the loop's own regular expression, JSONPath or schema over data that it has never met. One that backtracks
 * without end would freeze the runner, caps and all, and only a `vm` timeout can interrupt it.
 */
export function bounded<T>(what: string, work: () => T, limitMs: number): { value: T } | { problem: string } {
  try {
    return { value: runInNewContext('work()', { work }, { timeout: Math.ceil(Math.min(limitMs, LIMIT_MS)) || 1 }) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      problem: code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? `${what} took too long on it` : `${what} failed: ${message}`,
    };
  }
}
