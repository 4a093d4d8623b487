import { join, resolve } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { pathInRoot } from '../../process/paths.ts';
import { realPath } from '../../store/files.ts';
import type { AgentRequest } from '../agent.ts';
import { isAllowed } from '../allow.ts';
import { listAt, textAt } from '../json.ts';

/** Whether `permissions` covers a tool call that the agent asks about. */
export function isPermitted(call: ToolCallUpdate, request: AgentRequest): boolean {
  const { permissions, cwd, root, readable } = request;
  if (permissions === 'full' || call.kind === 'think') return true;
  if (call.kind === 'execute') return isAllowed(commandOf(call), request);

  const paths = pathsOf(call).map((path) => realPath(resolve(cwd, path)));
  const areIn = (...folders: string[]) => paths.every((path) => folders.some((folder) => holds(folder, path)));
  if (call.kind === 'read' || call.kind === 'search') return areIn(root, ...readable);
  if (paths.length === 0) return false;
  if (call.kind === 'edit' || call.kind === 'delete' || call.kind === 'move')
    return areIn(root) && !paths.some((path) => holds(join(root, '.git'), path));
  // opencode asks to enter a folder before it asks about what it does there.
  return call.kind === 'other' && areIn(...readable);
}

/** The protocol leaves a tool's input to the agent. Gemini CLI gives the command only as the title. */
export function commandOf(call: ToolCallUpdate): string {
  const words = listAt(call, 'rawInput.command').map(String);
  const line = /^-l?c$/.test(words[1] ?? '') && words.length === 3 ? words[2] : words.join(' ');
  return line || textAt(call, 'rawInput.command') || (call.title ?? '');
}

export function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const diffs = (content ?? []).filter((part) => part.type === 'diff');
  return [...new Set([...(locations ?? []), ...diffs].map(({ path }) => path))];
}

function holds(folder: string, path: string): boolean {
  return pathInRoot(realPath(folder), path) !== undefined;
}
