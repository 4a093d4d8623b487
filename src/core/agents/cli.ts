import type { AgentRequest, Env } from './agent.ts';
import type { Conversation, Reporter } from './conversation.ts';

/** One vendor's command-line agent. `name` is also the name of its program. */
export interface AgentCli {
  name: string;
  title: string;
  npmPackage: string;
  /** An instruction, as a sentence. */
  howToLogIn: string;
  /** Its cheap model, if every account has one by the same name. */
  checkerModel?: string;
  /** Spends nothing. `null` where only a request to the model could tell. */
  isLoggedIn(env: Env, run: (args: string[]) => Promise<Probe>): Promise<boolean | null>;
  /** What a maker may run, where that is more than the commands that are allowed. */
  describeCommands?(allow: string[]): string[];
  /** It has no switch for a project's hooks and MCP servers, so as a checker it must start somewhere else. */
  checksFromOutside?: boolean;
  converse(program: string, request: AgentRequest, report: Reporter): Promise<Conversation>;
}

export interface Probe {
  exitCode: number | null;
  stdout: string;
}
