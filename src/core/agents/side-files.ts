import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ifPossible } from '../model/if-possible.ts';
import type { Environment } from '../process/environment.ts';
import { namesIn, replaceFile } from '../store/files.ts';
import { tailLines } from '../store/json-lines.ts';

/** Writes a file for an agent to read, and returns its path. */
export function writeSideFile(folder: string, name: string, content: string): string {
  const path = join(folder, name);
  replaceFile(path, content);
  return path;
}

/**
 * Follows a JSON Lines file that an agent is writing, from byte `start`. Each call of the returned function hands over
 * the records that are new. The file need not exist yet.
 */
export function followRecords(path: string, onRecord: (record: unknown) => void, start = 0): () => void {
  const read = tailLines(path, start);
  return () => {
    // The file is the agent's. If it cannot be read, the spend is reported as unknown.
    for (const { value } of ifPossible(read) ?? []) onRecord(value);
  };
}

/** The home folder as an agent that is started with `env` sees it. */
export function homeOf(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** Where each agent keeps its settings and its records of conversations. */
export const AGENT_HOMES = {
  claude: (env: Environment) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'),
  codex: (env: Environment) => env.CODEX_HOME || join(homeOf(env), '.codex'),
  gemini: (env: Environment) => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini'),
  copilot: (env: Environment) => env.COPILOT_HOME || join(homeOf(env), '.copilot'),
};

/** Zero for a file that is not there. */
export function sizeOf(path: string): number {
  return ifPossible(() => statSync(path).size) ?? 0;
}

/** The paths in a folder, or none if it is not there. */
export function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}
