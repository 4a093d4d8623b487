import type { AgentFault, Cut, Requirement } from '../model/check.ts';
import type { Activity, Role } from '../model/events.ts';
import type { Spend } from '../model/spend.ts';
import type { Environment } from '../process/environment.ts';
import type { Supervisor } from '../process/supervisor.ts';
import type { PackageSources } from '../project/package-sources.ts';
import type { Conversation, Reporter } from './conversation.ts';
import type { Prices } from './spend/usage.ts';

/** An agent that is known to be installed. */
export interface Agent {
  name: string;
  title: string;
  /** The program's path, or an ACP agent's command. A `command` agent has none. */
  program?: string;
  /** Its cheap model, where one is safe to assume. */
  checkerModel?: string;
  /** What the person should know about it before anything is spent. */
  caveat?: string;
  /** What it may do as a maker, one phrase each. */
  describePermissions(grant: Grant): string[];
  /** Absent if Donewhen uses no sandbox of its. */
  findSandbox?(env: Environment): Promise<SandboxStatus>;
  /** Why it would not start with these permissions, if so. */
  objectionTo?(permissions: Permissions, env: Environment): string | undefined;
  converse(request: AgentRequest, report: Reporter): Promise<Conversation>;
}

export type Permissions = 'project' | 'least' | 'full';

/** What a maker may do. A checker is read-only whatever this says. */
export interface Grant {
  permissions: Permissions;
  /** Shell commands that it may run, with any further arguments. They run outside a sandbox, where the agent can. */
  allow: string[];
  /** Under `project`, if the agent's sandbox works here: what any command may use besides the repository. */
  sandbox?: PackageSources;
  /** Opens the whole network to Codex's sandbox. */
  network?: boolean;
}

export type SandboxStatus = { works: true } | { works: false; cause: string; advice: string };

export interface AgentRequest extends Grant {
  role: Role;
  prompt: string;
  cwd: string;
  root: string;
  /** The whole environment. */
  env: Environment;
  shell?: string;
  turn: number;
  model?: string;
  args: string[];
  prices?: Prices;
  /** Folders outside the workspace that it may read. */
  readable: string[];
  resume?: Session;
  /** A Claude Code agent file for a checker: absolute, or relative to `cwd`. */
  agentFile?: string;
  /** A folder of Donewhen's for side files. */
  scratch: string;
  limits: Limits;
  signal: AbortSignal;
  supervisor: Supervisor;
  onActivity(activity: Activity): void;
  /** What this invocation has spent so far. */
  onSpend(spend: Spend): void;
  onNotice(text: string): void;
}

export interface Limits {
  /** Read this and `tokens` afresh each time: they shrink while other agents of the run spend. */
  costUsd: number;
  /** Where several spend at once: the part of `costUsd` that is kept for this one. */
  shareUsd?: number;
  tokens: number | null;
  steps: number | null;
  timeMs: number | null;
  silenceMs: number;
}

export interface Session {
  id: string;
}

export interface CheckerVerdict {
  pass: boolean;
  reason: string;
  file?: string;
  line?: number;
  requirements?: Requirement[];
}

export interface AgentResult {
  /** Its last message. */
  message: string;
  /** Of this invocation alone, also when it resumed a session. */
  spend: Spend;
  cut?: Cut;
  fault?: AgentFault;
  /** Commands that it was not allowed to run. */
  denied: string[];
  session?: Session;
  /** Absent for a maker, and for a checker that gave none. */
  verdict?: CheckerVerdict;
}
