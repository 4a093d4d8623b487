import { tmpdir } from 'node:os';
import * as vscode from 'vscode';
import type { AgentSurvey } from '../../core/agents/agents.ts';
import type { Diagnosis } from '../../core/features/doctor.ts';
import { listSome } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { callCli } from '../runner/command-line.ts';
import { plain } from '../text/plain.ts';
import { workspaceFolders } from '../workspace/folders.ts';

export async function surveyAgents(folder: string): Promise<AgentSurvey[]> {
  const progress = { location: vscode.ProgressLocation.Window, title: 'Looking for agents' };
  const printed = await vscode.window.withProgress(progress, () => callCli(['doctor', '--json'], folder));
  const { findings }: { findings: Diagnosis[] } = JSON.parse(printed);
  return findings.flatMap(({ agent }) => agent ?? []);
}

/** The preferred agent if it is ready, or else the first that is. */
export function defaultAgent(agents: AgentSurvey[], preferred?: string): string {
  const ready = agents.filter(isReady);
  const agent = ready.find(({ name }) => name === preferred) ?? ready[0];
  if (agent) return agent.name;
  const installed = agents.find(({ installed }) => installed);
  if (installed) throw new Refusal('not-logged-in', `${installed.title} is not logged in. ${installed.advice ?? ''}`);
  const titles = agents.map(({ title }) => title);
  throw new Refusal('no-agent', `No coding agent was found. Install one of ${listSome(titles, titles.length)}.`);
}

export async function pickAgent(agents: AgentSurvey[]): Promise<string | undefined> {
  const picked = await vscode.window.showQuickPick(agents.filter(isReady).map(agentItem), { title: 'Agent' });
  return picked?.agent.name;
}

/** Which agents are installed and logged in. Picking one that is not types, and does not run, the command it needs. */
export async function showAgents(): Promise<void> {
  const agents = await surveyAgents(workspaceFolders()[0] ?? tmpdir());
  const items: (vscode.QuickPickItem & { agent?: AgentSurvey })[] = [
    ...agents.map(agentItem),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    { label: '$(gear) Set the Agent Path', description: 'if yours is installed outside the PATH' },
  ];
  const placeHolder = agents.some(isReady) ? 'The agents that Donewhen can drive' : 'Pick an agent to set up';
  const picked = await vscode.window.showQuickPick(items, { title: 'Agents', placeHolder });
  if (!picked) return;
  // In a remote window the setting belongs to that machine, and is not among the user's.
  const open = vscode.env.remoteName ? 'workbench.action.openRemoteSettings' : 'workbench.action.openSettings';
  if (!picked.agent) return vscode.commands.executeCommand(open, { query: 'donewhen.agentPath' });
  const command = /`([^`]+)`/.exec(picked.agent.advice ?? '')?.[1];
  if (!command) return;
  const terminal = vscode.window.createTerminal(picked.agent.title);
  terminal.sendText(command, false);
  terminal.show();
}

function isReady({ installed, loggedIn }: AgentSurvey): boolean {
  return installed && loggedIn !== false;
}

function agentItem(agent: AgentSurvey) {
  const { title, installed, version, loggedIn, advice } = agent;
  const login = loggedIn === null ? 'installed' : loggedIn ? 'logged in' : 'not logged in';
  return {
    label: `$(${isReady(agent) ? 'pass' : installed ? 'warning' : 'circle-large-outline'}) ${title}`,
    description: installed ? [version, login].filter(Boolean).join(' · ') : 'not installed',
    detail: advice && plain(advice),
    agent,
  };
}
