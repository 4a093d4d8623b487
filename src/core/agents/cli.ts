import type { AgentRequest, Env } from './agent.ts';
import type { Conversation, Reporter } from './conversation.ts';

/** One vendor's command-line agent. `name` is also the name of its program. */
export interface AgentCli {
  name: string;
  title: string;
  npmPackage: string;
  /** An instruction, as a sentence. */
  howToLogIn: string;
  /** Its cheap model, if one is safe to assume in this environment. */
  checkerModel?(env: Env): string | undefined;
  /** Spends nothing. `null` where only a request to the model could tell. */
  isLoggedIn(env: Env, run: (args: string[]) => Promise<Probe>): Promise<boolean | null>;
  /** What least permissions come to, where they are not a list of commands. */
  leastPermissions?: string[];
  converse(program: string, request: AgentRequest, report: Reporter): Promise<Conversation>;
}

export interface Probe {
  exitCode: number | null;
  stdout: string;
}
