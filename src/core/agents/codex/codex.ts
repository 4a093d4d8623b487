import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textOf } from '../../store/files.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { AGENT_HOMES } from '../side-files.ts';
import { codexEvents } from './events.ts';
import { describeCommands, findSandbox, permissionFlags, settings, windowsSandboxFlags } from './permissions.ts';
import { followRollout } from './rollout.ts';

export const codex: AgentCli = {
  name: 'codex',
  title: 'Codex',
  npmPackage: '@openai/codex',
  howToLogIn: 'Run `codex login`, or set a valid CODEX_API_KEY.',
  describeCommands,
  findSandbox,

  async isLoggedIn(env, run) {
    if (env.CODEX_API_KEY) return true;
    // Another provider has its own key, which `codex login` knows nothing of.
    const config = textOf(AGENT_HOMES.codex(env), 'config.toml');
    if (/^\s*model_provider\s*=/m.test(config) || env.OPENAI_API_KEY) return null;
    const { exitCode } = await run(['login', 'status']);
    return exitCode === 0 || (exitCode === 1 ? false : null);
  },

  async converse(program, request, report) {
    const { model, resume } = request;
    const rollout = followRollout(AGENT_HOMES.codex(request.env), resume?.id, report);
    // Its sandbox may write to TMPDIR, which other programs use too. A path under `scratch` is too long for a socket.
    const temporary = request.sandbox && mkdtempSync(join(tmpdir(), 'donewhen-'));
    return {
      argv: [
        ...[program, 'exec', '--json', '--skip-git-repo-check', ...permissionFlags(request)],
        // A sub-agent's usage is in no total, and without a network Codex would wait for ever.
        ...settings(
          'agents.enabled=false',
          'features.multi_agent=false',
          'features.unbounded_connection_retries=false',
        ),
        ...windowsSandboxFlags(AGENT_HOMES.codex(request.env)),
        ...(model ? ['--model', model] : []),
        ...request.args,
        ...(resume ? ['resume', resume.id] : []),
        '-',
      ],
      ...(temporary && { env: { TMPDIR: temporary } }),
      input: request.prompt,
      listen: (child) => onEvents(child, codexEvents(request, rollout, report)),
      poll(gone) {
        rollout.read();
        if (gone && temporary) rmSync(temporary, { recursive: true, force: true });
      },
      polite: { signal: 'SIGINT', graceMs: 500 },
    };
  },
};
