import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { simpleCommands, withoutAssignments } from '../../project/commands/shell-steps.ts';
import type { AgentRequest } from '../agent.ts';
import { allowedStarts, forbiddenStarts, withoutSandbox } from '../allow.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { AGENT_HOMES } from '../side-files.ts';
import { copilotEvents } from './events.ts';
import { followUsage } from './usage.ts';

const CREDITS_PER_USD = 100;
const FEWEST_CREDITS = 30;

export const copilot: AgentCli = {
  name: 'copilot',
  title: 'Copilot CLI',
  npmPackage: '@github/copilot',
  howToLogIn:
    'Run `copilot login`, or set a valid COPILOT_GITHUB_TOKEN (COPILOT_PROVIDER_API_KEY for your own provider).',
  checksFromOutside: true,
  describeCommands: ({ permissions, allow }) =>
    permissions === 'least'
      ? stemsOf(allow).map((stem) => `run ${stem} with any arguments`)
      : [withoutSandbox(stemsOf(allowedStarts(allow)))],
  isLoggedIn: async (env) => (env.COPILOT_PROVIDER_BASE_URL || env.COPILOT_GITHUB_TOKEN ? true : null),

  async converse(program, request, report) {
    const { env, model, resume } = request;
    const id = resume?.id ?? randomUUID();
    const log = join(AGENT_HOMES.copilot(env), 'session-state', id, 'events.jsonl');
    const usage = followUsage(log, report);
    // Its own limit has a minimum, and counts the whole session.
    const credits = resume || request.prices ? 0 : Math.floor(request.limits.costUsd * CREDITS_PER_USD);
    report.session(id);
    return {
      argv: [
        ...[program, '--output-format', 'json', '--no-ask-user', `--session-id=${id}`, ...permissionFlags(request)],
        ...(credits >= FEWEST_CREDITS ? [`--max-ai-credits=${credits}`] : []),
        ...(model ? [`--model=${model}`] : []),
        ...request.args,
      ],
      ...(request.role === 'checker' && { env: { COPILOT_ALLOW_ALL: 'false' } }),
      input: request.prompt,
      listen: (child) => onEvents(child, copilotEvents(usage, report)),
      poll: usage.read,
      exited(_exitCode, stderr) {
        // Before it has a session, it has no events.
        if (/No authentication information/.test(stderr)) report.fault({ kind: 'auth', message: 'not logged in' });
      },
      // Its launcher does not pass a signal on.
      polite: { signal: 'SIGINT', to: 'group', graceMs: 500 },
    };
  },
};

function permissionFlags(request: AgentRequest): string[] {
  const { role, permissions, allow, readable } = request;
  const folders = readable.map((folder) => `--add-dir=${folder}`);
  if (role === 'checker') {
    return ['--available-tools=view,grep,rg,glob', '--no-custom-instructions', '--disable-builtin-mcps', ...folders];
  }
  // Nothing says that a sub-agent's usage is in the file that is metered.
  const noSubagents = '--excluded-tools=task';
  if (permissions === 'full') return ['--allow-all', noSubagents];
  const rules = [
    'write',
    ...stemsOf(permissions === 'project' ? allowedStarts(allow) : allow).map((stem) => `shell(${stem}:*)`),
  ];
  // A rule cannot hold a comma or a parenthesis, so a wildcard stands in for each.
  const readOnly = readable.map((folder) => `--deny-tool=write(${folder.replace(/[(),]+/g, '*')}/**)`);
  return [
    ...rules.map((rule) => `--allow-tool=${rule}`),
    ...forbiddenStarts(request).map((start) => `--deny-tool=shell(${start}:*)`),
    ...readOnly,
    noSubagents,
    '--disable-builtin-mcps',
    ...folders,
  ];
}

/** Its rules can name a program, and the subcommand of a few, but no other arguments. */
function stemsOf(allow: string[]): string[] {
  const stem = /^((?:git|gh) [a-z-]+|[^\s(),'"]+)/;
  return [
    ...new Set(allow.flatMap(simpleCommands).flatMap((command) => stem.exec(withoutAssignments(command))?.[1] ?? [])),
  ];
}
