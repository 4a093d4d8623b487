import { tmpdir } from 'node:os';
import { startChild } from './child.ts';
import type { Environment } from './environment.ts';
import { localSupervisor } from './supervisor.ts';

const PROBE_MS = 15_000;
const LONGEST_ANSWER = 65_536;

export interface Probe {
  /** `null` if it could not be started, or took too long. */
  exitCode: number | null;
  stdout: string;
}

/** Asks a program a quick question, such as its version or one of its settings. */
export async function probe(argv: string[], env: Environment, cwd = tmpdir()): Promise<Probe> {
  const child = startChild({ argv, cwd, env, input: '', supervisor: localSupervisor() });
  let stdout = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => {
    stdout = (stdout + text).slice(-LONGEST_ANSWER);
  });
  child.stderr?.resume();
  const timer = setTimeout(() => child.stop(), PROBE_MS);
  const { exitCode } = await child.ended;
  clearTimeout(timer);
  return { exitCode, stdout: stdout.trim() };
}
