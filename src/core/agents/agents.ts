import { Refusal } from '../model/refusal.ts';
import type { Environment } from '../process/environment.ts';
import { probe } from '../process/probe.ts';
import { findProgram } from '../process/shell.ts';
import { acpAgent } from './acp/acp.ts';
import type { Agent, SandboxStatus } from './agent.ts';
import { claude } from './claude/claude.ts';
import { type AgentCli, cliAgent, withAgentPath } from './cli-agent.ts';
import { codex } from './codex/codex.ts';
import { commandAgent } from './command/command.ts';
import { copilot } from './copilot/copilot.ts';
import { gemini } from './gemini/gemini.ts';
import { opencode } from './opencode/opencode.ts';

export interface AgentSurvey {
  name: string;
  title: string;
  installed: boolean;
  version?: string;
  /** `null` where only a request to the model could tell. */
  loggedIn: boolean | null;
  advice?: string;
  sandbox?: SandboxStatus;
}

/** In the order in which a default is chosen. */
export const CLIS: AgentCli[] = [claude, codex, opencode, gemini, copilot];

/**
 * The agent that a loop names, or else the first that is installed and not known to be logged out. Spends nothing.
 * With `where.cwd`, a command that starts with a relative path is looked for too.
 */
export async function resolveAgent(
  spec: { use: string | null; command?: string; acp?: string; args?: string[] },
  env: Environment,
  where: { cwd?: string; shell?: string } = {},
): Promise<Agent> {
  if (spec.command !== undefined) return commandAgent(spec.command, env, where);
  if (spec.acp !== undefined) return acpAgent(spec.acp, env, where);
  const wanted = CLIS.filter(({ name }) => spec.use === null || name === spec.use);
  let loggedOut: AgentCli | undefined;
  for (const cli of wanted) {
    const program = findProgram(cli.name, withAgentPath(env));
    if (!program) continue;
    // A loop's own arguments may choose a provider that needs no login.
    const loggedIn = spec.args?.length
      ? null
      : await cli.isLoggedIn(env, (args) => probe([program, ...args], withAgentPath(env), where.cwd));
    if (loggedIn !== false) return cliAgent(cli, program);
    loggedOut ??= cli;
  }
  if (loggedOut) throw new Refusal('not-logged-in', `${loggedOut.title} is not logged in. ${loggedOut.howToLogIn}`);
  throw new Refusal('no-agent', describeMissing(spec.use, wanted));
}

/** Every agent CLI that Donewhen can drive, and what it would take to use it here. */
export function surveyAgents(env: Environment): Promise<AgentSurvey[]> {
  return Promise.all(
    CLIS.map(async (cli) => {
      const { name, title } = cli;
      const program = findProgram(name, withAgentPath(env));
      if (!program) return { name, title, installed: false, loggedIn: null, advice: howToInstall(cli) };
      const run = (args: string[]) => probe([program, ...args], withAgentPath(env));
      const [{ stdout }, loggedIn, sandbox] = await Promise.all([
        run(['--version']),
        cli.isLoggedIn(env, run),
        cliAgent(cli, program).findSandbox?.(env),
      ]);
      const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
      return {
        name,
        title,
        installed: true,
        version,
        loggedIn,
        sandbox,
        ...(loggedIn === false && { advice: cli.howToLogIn }),
      };
    }),
  );
}

function describeMissing(use: string | null, [cli]: AgentCli[]): string {
  const names = CLIS.map(({ name }) => name).join(', ');
  if (!cli) return `There is no agent called "${use}". Use one of ${names}, or a command.`;
  const what = use === null ? `No coding agent was found (looked for ${names}).` : `${cli.title} was not found.`;
  return `${what} ${howToInstall(cli)} If it is installed outside the PATH, set DONEWHEN_AGENT_PATH to its folder.`;
}

function howToInstall({ title, npmPackage }: AgentCli): string {
  return `Install ${title} with \`npm install -g ${npmPackage}\`.`;
}
