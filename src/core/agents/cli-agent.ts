import { delimiter, join } from 'node:path';
import { type Environment, variableName } from '../process/environment.ts';
import type { Probe } from '../process/probe.ts';
import { makeFolder } from '../store/files.ts';
import type { Agent, AgentRequest, Grant, SandboxStatus } from './agent.ts';
import { describeGrant } from './allow.ts';
import type { Conversation, Reporter } from './conversation.ts';

/** One vendor's command-line agent. `name` is also the name of its program. */
export interface AgentCli extends Pick<Agent, 'objectionTo'> {
  name: string;
  title: string;
  npmPackage: string;
  /** An instruction, as a sentence. */
  howToLogIn: string;
  /** Its cheap model, if every account has one by the same name. */
  checkerModel?: string;
  /** Spends nothing. `null` where only a request to the model could tell. */
  isLoggedIn(env: Environment, run: (args: string[]) => Promise<Probe>): Promise<boolean | null>;
  /** What a maker may run, where that is more than the commands that are allowed. */
  describeCommands?(grant: Grant): string[] | undefined;
  findSandbox?(program: string, env: Environment): Promise<SandboxStatus>;
  /** It has no switch for a project's hooks and MCP servers, so as a checker it must start somewhere else. */
  checksFromOutside?: boolean;
  converse(program: string, request: AgentRequest, report: Reporter): Promise<Conversation>;
}

/** A CLI, bound to the program that was found for it. */
export function cliAgent(cli: AgentCli, program: string): Agent {
  const { findSandbox } = cli;
  return {
    name: cli.name,
    title: cli.title,
    program,
    checkerModel: cli.checkerModel,
    describePermissions: (grant) => describeGrant(grant, cli.describeCommands?.(grant)),
    findSandbox: findSandbox && ((env) => findSandbox(program, withAgentPath(env))),
    objectionTo: cli.objectionTo,
    async converse(asked, report) {
      const request = asked.role === 'checker' ? asChecker(cli, asked) : asked;
      const conversation = await cli.converse(program, request, withOwnFaults(cli, report));
      return { ...conversation, cwd: request.cwd, env: { ...withAgentPath(request.env), ...conversation.env } };
    },
  };
}

/** An editor that was started from an icon may see neither the agent nor the Node that its launcher needs. */
export function withAgentPath(env: Environment): Environment {
  if (!env.DONEWHEN_AGENT_PATH) return env;
  const path = variableName(env, 'PATH');
  return { ...env, [path]: [env.DONEWHEN_AGENT_PATH, env[path]].filter(Boolean).join(delimiter) };
}

function asChecker({ checksFromOutside }: AgentCli, request: AgentRequest): AgentRequest {
  // The diff that it judges can reach beyond the workspace folder.
  const readable = [request.root, ...request.readable];
  if (!checksFromOutside) return { ...request, readable };
  const cwd = makeFolder(join(request.scratch, 'checker'));
  return {
    ...request,
    cwd,
    readable,
    prompt: `The project is in ${request.root}, not in your own folder. Read its files by their full paths.\n\n${request.prompt}`,
  };
}

/** Words each fault with the agent's name, and how to log in where that is the cause. */
export function withOwnFaults(
  { title, howToLogIn }: Pick<AgentCli, 'title' | 'howToLogIn'>,
  report: Reporter,
): Reporter {
  return {
    ...report,
    fault(fault) {
      const sentence = fault.message.endsWith('.') ? fault.message : `${fault.message}.`;
      report.fault({ ...fault, message: `${title}: ${sentence}${fault.kind === 'auth' ? ` ${howToLogIn}` : ''}` });
    },
  };
}
