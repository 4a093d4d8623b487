import type { AgentFault } from '../model/check.ts';
import type { Child, PoliteStop } from '../process/child.ts';
import type { Environment } from '../process/environment.ts';
import type { Usage } from './spend/usage.ts';

/** How to hold one invocation with one agent. Limits, metering and stopping are the same for all, and not its job. */
export interface Conversation {
  argv: string[] | { command: string; shell?: string };
  /** In place of the request's. */
  cwd?: string;
  /** Added to the request's environment. */
  env?: Environment;
  /** Written to stdin, which is then closed. Without it, stdin stays open for `listen` to write to. */
  input?: string;
  /** Reads the agent's output. */
  listen(child: Child): void;
  /** Reads what the agent has added to its side files. Called often, and once more after it has gone. */
  poll?(gone: boolean): void;
  /** The agent has gone by itself. A chance to explain an exit code that would otherwise count as a crash. */
  exited?(exitCode: number | null, stderr: string): void;
  /** Its own clean way to stop, tried before its processes are terminated. */
  polite?: PoliteStop;
}

/** What a conversation tells Donewhen, in terms that are the same for every agent. */
export interface Reporter {
  /** A whole message from the model. */
  said(text: string): void;
  /** The two halves of `said`, for an agent whose output and last message are not the same. */
  printed(text: string): void;
  message(text: string): void;
  toolStarted(id: string, name: string, text: string): void;
  /** A tool is at work, and will be reported only once it has finished. */
  toolRunning(id: string): void;
  toolEnded(id: string): void;
  /** The agent is about to ask the model again. If that would break a limit, it is stopped and this is false. */
  continuing(): boolean;
  denied(command: string): void;
  /** One model response. A second report with the same id replaces the first. */
  response(id: string, usage: Usage): void;
  /** All that this invocation has used so far. It replaces every earlier report. */
  total(usages: Usage[]): void;
  /** A running total from an agent whose responses cannot be seen. Past the ceiling, it is stopped at once. */
  spent(costUsd: number): void;
  session(id: string): void;
  /** Ends the invocation. The first fault is the one that counts. */
  fault(fault: AgentFault): void;
  /** The agent's work is over, whether or not its process exits. */
  finished(): void;
  notice(text: string): void;
}
