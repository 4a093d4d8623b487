import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../process/environment.ts';
import type { AgentRequest } from '../agent.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { homeOf } from '../side-files.ts';
import { codexEvents } from './events.ts';
import { followRollout } from './rollout.ts';

export const codex: AgentCli = {
  name: 'codex',
  title: 'Codex',
  npmPackage: '@openai/codex',
  howToLogIn: 'Run `codex login`, or set a valid CODEX_API_KEY.',
  describeCommands: () => ["run any command inside Codex's sandbox"],

  async isLoggedIn(env, run) {
    if (env.CODEX_API_KEY) return true;
    // Another provider has its own key, which `codex login` knows nothing of.
    const config = await readFile(join(codexHome(env), 'config.toml'), 'utf8').catch(() => '');
    if (/^\s*model_provider\s*=/m.test(config) || env.OPENAI_API_KEY) return null;
    const { exitCode } = await run(['login', 'status']);
    return exitCode === 0 || (exitCode === 1 ? false : null);
  },

  async converse(program, request, report) {
    const { model, resume } = request;
    const rollout = followRollout(codexHome(request.env), resume?.id, report);
    return {
      argv: [
        ...[program, 'exec', '--json', '--skip-git-repo-check', ...permissionFlags(request)],
        // A sub-agent's usage is in no total, and without a network Codex would wait for ever.
        ...settings(
          'agents.enabled=false',
          'features.multi_agent=false',
          'features.unbounded_connection_retries=false',
        ),
        ...(model ? ['--model', model] : []),
        ...request.args,
        ...(resume ? ['resume', resume.id] : []),
        '-',
      ],
      input: request.prompt,
      listen: (child) => onEvents(child, codexEvents(request, rollout, report)),
      poll: rollout.read,
      polite: { signal: 'SIGINT', graceMs: 500 },
    };
  },
};

function permissionFlags({ role, permissions, root, cwd }: AgentRequest): string[] {
  if (role === 'maker') return ['--sandbox', permissions === 'full' ? 'danger-full-access' : 'workspace-write'];
  const untrusted = [...new Set([root, cwd])].map((folder) => `${JSON.stringify(folder)}={trust_level="untrusted"}`);
  return [
    ...['--sandbox', 'read-only', '--ignore-rules'],
    ...settings('approval_policy="never"', 'features.hooks=false', `projects={${untrusted.join(',')}}`),
    ...settings('project_doc_max_bytes=0', 'skills.include_instructions=false'),
  ];
}

function settings(...assignments: string[]): string[] {
  return assignments.flatMap((assignment) => ['-c', assignment]);
}

function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), '.codex');
}
