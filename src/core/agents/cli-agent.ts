import { delimiter, join } from 'node:path';
import { variableName } from '../process/environment.ts';
import { makeFolder } from '../store/files.ts';
import type { Agent, AgentRequest, Env } from './agent.ts';
import type { AgentCli } from './cli.ts';
import type { Reporter } from './conversation.ts';

/** A CLI, bound to the program that was found for it. */
export function cliAgent(cli: AgentCli, program: string): Agent {
  return {
    name: cli.name,
    title: cli.title,
    program,
    checkerModel: cli.checkerModel,
    describePermissions({ permissions }, allow) {
      if (permissions === 'full') return ['do anything that you can, without asking'];
      const commands = cli.describeCommands?.(allow) ?? allow.map((command) => `run ${command}`);
      return ['edit files in the workspace', ...commands];
    },
    async converse(asked, report) {
      const request = asked.role === 'checker' ? asChecker(cli, asked) : asked;
      const conversation = await cli.converse(program, request, withOwnFaults(cli, report));
      return { ...conversation, cwd: request.cwd, env: { ...withAgentPath(request.env), ...conversation.env } };
    },
  };
}

/** An editor that was started from an icon may see neither the agent nor the Node that its launcher needs. */
export function withAgentPath(env: Env): Env {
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
export function withOwnFaults({ title, howToLogIn }: AgentCli, report: Reporter): Reporter {
  return {
    ...report,
    fault(fault) {
      const sentence = fault.message.endsWith('.') ? fault.message : `${fault.message}.`;
      report.fault({ ...fault, message: `${title}: ${sentence}${fault.kind === 'auth' ? ` ${howToLogIn}` : ''}` });
    },
  };
}
