import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pidInUse } from '../../process/identity.ts';
import { listFolder, readJson, writeJson } from '../../store/files.ts';
import { poll } from '../../store/poll.ts';

/** What the runner needs of one of Claude Code's hook events. */
export interface HookCall {
  event: string;
  /** When it was made, in milliseconds since 1970. */
  at: number;
  sessionId: string;
  transcript: string;
  fromSubagent: boolean;
  /** With `SessionStart`: a script that Claude Code runs before each shell command. */
  envFile: string;
  /** With `PreToolUse`, and with `PostToolBatch` for its first tool. */
  toolId: string;
  /** With `Stop` and `StopFailure`: the last message, and the name of the error. */
  message: string;
  error: string;
}

/** Claude Code stands still until its hook has an answer. */
export interface WaitingCall extends HookCall {
  answer(output?: object): void;
}

/** The runner's side of the folder through which hooks reach it. */
export interface Mailbox {
  folder: string;
  /** The calls without an answer, oldest first. One whose hook was ended, as by an interrupt, is dropped. */
  waiting(): WaitingCall[];
  /** From now on every hook returns at once. */
  close(): void;
}

export const LOOK_MS = 10;
const RUNNER = 'runner.json';
const [CALL, ANSWER] = ['.call', '.answer'];

export function openMailbox(folder: string, runnerPid = process.pid): Mailbox {
  writeJson(join(folder, RUNNER), { pid: runnerPid });
  const read = (name: string): WaitingCall[] => {
    const path = join(folder, name);
    const call = readJson<HookCall & { pid: number }>(path);
    const drop = () => rmSync(path, { force: true });
    const answer = (output = {}) => {
      writeJson(path + ANSWER, output);
      drop();
    };
    if (call && isAlive(call.pid)) return [{ ...call, answer }];
    drop();
    return [];
  };
  return {
    folder,
    waiting: () => listFolder(folder).flatMap((name) => (name.endsWith(CALL) ? read(name) : [])),
    close: () => rmSync(join(folder, RUNNER), { force: true }),
  };
}

/** The hook's side. The answer is empty, which asks nothing of Claude Code, if the runner has finished or is gone. */
export async function askRunner(folder: string, call: Partial<HookCall>): Promise<object> {
  const isListening = () => isAlive(readJson<{ pid: number }>(join(folder, RUNNER))?.pid);
  if (!isListening()) return {};
  const path = join(folder, `${call.at ?? Date.now()}-${process.pid}${CALL}`);
  writeJson(path, { ...call, pid: process.pid });

  let output: object | null = null;
  await poll(LOOK_MS, () => {
    // In this order, since the runner closes the mailbox right after its last answer.
    const wasListening = isListening();
    output = readJson(path + ANSWER);
    return output !== null || !wasListening;
  });
  for (const file of [path, path + ANSWER]) rmSync(file, { force: true });
  return output ?? {};
}

/** By the pid alone: to ask for a start time costs a process on macOS and Windows, and hooks run around every tool. */
function isAlive(pid = 0): boolean {
  return pid > 0 && pidInUse(pid);
}
