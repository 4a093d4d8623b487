import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Agent, AgentRequest } from './agent.ts';

/**
 * Puts a Claude Code agent file's instructions before the prompt, and takes its model unless the loop names another.
 * The file is never handed to the agent, so its `tools`, hooks and MCP servers have no effect.
 */
export async function withAgentFile(agent: Agent, request: AgentRequest): Promise<AgentRequest> {
  if (!request.agentFile) return request;
  const text = new TextDecoder().decode(await readFile(resolve(request.cwd, request.agentFile)));
  const [header = '', fields = ''] = /^\s*---\s*\n(.*?)^---[ \t\r]*$/ms.exec(text) ?? [];
  const model = /^model:[ \t]*["']?([^\s"'#]+)/m.exec(fields)?.[1];
  const modelIsOpen = agent.name === 'claude' && (request.model ?? agent.checkerModel) === agent.checkerModel;
  return {
    ...request,
    prompt: `${text.slice(header.length).trim()}\n\n${request.prompt}`,
    ...(modelIsOpen && model && { model: model === 'inherit' ? undefined : model }),
  };
}
