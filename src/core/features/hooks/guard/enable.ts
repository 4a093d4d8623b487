import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { withAgentPath } from '../../../agents/cli-agent.ts';
import { emptyLoop, nameConditions } from '../../../config/defaults.ts';
import { loadLoop } from '../../../config/load.ts';
import type { Condition, Loop } from '../../../config/schema.ts';
import { DEFAULT_CAPS } from '../../../model/caps.ts';
import { listSome, plural } from '../../../model/format.ts';
import { Refusal } from '../../../model/refusal.ts';
import { cleanEnv, type Environment } from '../../../process/environment.ts';
import { findProgram } from '../../../process/shell.ts';
import { detectTestCommand } from '../../../project/detect.ts';
import { findRoot } from '../../../workspace/root.ts';
import { HOOKED_AGENTS, type HookedName, hookedAgent } from './agents.ts';
import { trustCodexHooks, untrustCodexHooks } from './codex-trust.ts';
import { type GuardedFolder, guardedFolders, writeGuardedFolders, writeLauncher } from './guarded-folders.ts';
import { addHooks, removeHooks } from './settings.ts';

/** A maker's word, and a list that Donewhen works through itself, mean nothing in the person's own conversation. */
const NOT_FOR_CONVERSATIONS: Condition['kind'][] = ['signal', 'checklist'];
const NAMES = Object.keys(HOOKED_AGENTS) as HookedName[];

interface EnableOptions {
  folder: string;
  /** A loop's name or path. */
  name?: string;
  agent?: string;
  self: string[];
}

/** Holds the person's own conversations in this folder to the proof. Gives the settings files that now have the hook. */
export async function enableGuard({
  folder,
  name,
  agent,
  self,
}: EnableOptions): Promise<{ guard: GuardedFolder; files: string[] }> {
  const env = cleanEnv();
  const loop = await loopFor(folder, name);
  const chosen = agent ? [agentNamed(agent)] : installedAgents(env);
  const others = guardedFolders().filter((each) => each.folder !== folder);
  const earlier = guardedFolders().find((each) => each.folder === folder)?.agents ?? [];
  const guard: GuardedFolder = { folder, root: findRoot(folder).root, loop, agents: earlier };

  writeLauncher(self);
  const files: string[] = [];
  for (const each of chosen) {
    // Listed first, so that `hook disable` clears up after a step that fails.
    guard.agents = [...new Set([...guard.agents, each])];
    writeGuardedFolders([...others, guard]);
    files.push(addHooks(each, env));
    if (each === 'codex') await trustCodexHooks(folder, env);
  }
  return { guard, files };
}

/** Gives the agents that were guarded here. An agent's settings lose the hook when no folder needs it any more. */
export function disableGuard(folder: string, agent?: string): HookedName[] {
  const all = guardedFolders();
  const here = all.find((each) => each.folder === folder)?.agents ?? [];
  const dropped = here.filter((each) => agent === undefined || each === agentNamed(agent));
  const left = all
    .map((each) =>
      each.folder === folder ? { ...each, agents: here.filter((name) => !dropped.includes(name)) } : each,
    )
    .filter(({ agents }) => agents.length > 0);
  for (const name of dropped.filter((each) => !left.some(({ agents }) => agents.includes(each)))) {
    removeHooks(name, cleanEnv());
    if (name === 'codex') untrustCodexHooks(cleanEnv());
  }
  writeGuardedFolders(left);
  return dropped;
}

export function describeGuard({ loop, agents }: GuardedFolder): string[] {
  const turns = loop.caps.turns ?? DEFAULT_CAPS.turns;
  return [
    `Guarding this folder's conversations with ${agents.map((name) => hookedAgent(name).title).join(', ')}.`,
    `When an agent stops after changing files, Donewhen checks ${listSome(
      loop.done.map(({ name }) => name),
      10,
    )}. If that fails, the agent is sent back, up to ${plural(turns, 'time')}.`,
    'Cost is not capped in these conversations.',
  ];
}

async function loopFor(folder: string, name?: string): Promise<Loop> {
  if (name === undefined) {
    const command = detectTestCommand(folder);
    if (!command)
      throw new Refusal(
        'no-tests',
        'No tests were found here. Name a loop to check instead, or write one with `donewhen init`.',
      );
    return { ...emptyLoop('conversation'), done: nameConditions([{ kind: 'unbroken', command }]) };
  }
  const { goalFile, land, parallel, ...loop } = await loadLoop(folder, name);
  const done = loop.done.filter(({ kind }) => !NOT_FOR_CONVERSATIONS.includes(kind));
  if (done.length === 0)
    throw new Refusal('bad-loop', `The loop ${loop.name} has no condition that can be checked in a conversation.`);
  // The goal is whatever the person asks for.
  return { ...loop, done, goal: null, worktree: false };
}

function agentNamed(given: string): HookedName {
  const wanted = given.toLowerCase();
  const name = wanted === 'vscode' ? 'copilot' : NAMES.find((each) => each === wanted);
  if (name) return name;
  throw new Refusal(
    'usage',
    `--agent must be one of ${NAMES.join(', ')} or vscode, not "${given}". No other agent has a hook for when it stops.`,
  );
}

function installedAgents(env: Environment): HookedName[] {
  const hasSettings = (name: HookedName) =>
    name !== 'codex' && existsSync(dirname(hookedAgent(name).settingsFile(env)));
  const found = NAMES.filter((name) => hasSettings(name) || findProgram(name, withAgentPath(env)));
  if (found.length > 0) return found;
  throw new Refusal(
    'no-agent',
    `No agent that has hooks was found. Name one with --agent: ${NAMES.join(', ')} or vscode.`,
  );
}
