import type { Environment } from '../../process/environment.ts';
import { probe } from '../../process/probe.ts';
import { textOf } from '../../store/files.ts';
import type { AgentRequest, Grant, SandboxStatus } from '../agent.ts';
import { writableFolders } from '../allow.ts';

export function permissionFlags(request: AgentRequest): string[] {
  const { role, permissions, root, cwd } = request;
  if (role === 'maker') return permissions === 'full' ? ['--sandbox', 'danger-full-access'] : sandboxFlags(request);
  const untrusted = [...new Set([root, cwd])].map((folder) => `${JSON.stringify(folder)}={trust_level="untrusted"}`);
  return [
    ...['--sandbox', 'read-only', '--ignore-rules'],
    ...settings('approval_policy="never"', 'features.hooks=false', `projects={${untrusted.join(',')}}`),
    ...settings('project_doc_max_bytes=0', 'skills.include_instructions=false'),
  ];
}

function sandboxFlags(request: AgentRequest): string[] {
  const { sandbox, network } = request;
  const options = [
    ...(sandbox ? [`writable_roots=${JSON.stringify(writableFolders(request))}`, 'exclude_slash_tmp=true'] : []),
    ...(network ? ['network_access=true'] : []),
  ];
  return ['--sandbox', 'workspace-write', ...settings(...options.map((each) => `sandbox_workspace_write.${each}`))];
}

export function describeCommands({ network }: Grant): string[] {
  if (network) return ['run any command in its sandbox, with the whole network open'];
  return [
    'run any command in its sandbox, with no network',
    'not use loopback, so a test that listens or connects fails for it (to allow that: `network: true` under `agent`)',
  ];
}

export async function findSandbox(program: string, env: Environment): Promise<SandboxStatus> {
  const { exitCode } = await probe([program, 'sandbox', '--', 'git', '--version'], env);
  if (exitCode === 0) return { works: true };
  const advice = 'Its commands may all fail. Run `codex sandbox -- git --version` to see why.';
  return { works: false, cause: 'a trial command failed in it', advice };
}

export function settings(...assignments: string[]): string[] {
  return assignments.flatMap((assignment) => ['-c', assignment]);
}

/** `windows.sandbox`, as a table or a dotted key, or one of the features that came before it. */
const CHOSEN = /^\s*(\[windows\][^[]*^\s*|windows\.)sandbox\s*=|^[^#\n]*_windows_sandbox\s*=\s*true/m;

/**
 * On Windows, Codex is read-only until a sandbox has been chosen, so a maker's turns would be paid for nothing. Where
 * the person has chosen none, these flags choose the one that needs no administrator.
 */
export function windowsSandboxFlags(codexHome: string): string[] {
  const isUnchosen = process.platform === 'win32' && !CHOSEN.test(textOf(codexHome, 'config.toml'));
  return isUnchosen ? settings('windows.sandbox="unelevated"') : [];
}
