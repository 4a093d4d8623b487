import { listSome } from '../../model/format.ts';
import { withoutSandbox } from '../allow.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { parseJson, valueAt } from '../json.ts';
import { writeSideFile } from '../side-files.ts';
import { VERDICT_SCHEMA } from '../verdict.ts';
import { type ControlChannel, openControl } from './control.ts';
import { claudeEvents } from './events.ts';
import { startMetering } from './metering.ts';
import { askingFlags, checkerPermissions, makerPermissions, objectionTo } from './permissions.ts';
import { findSandbox } from './sandbox.ts';

const STREAMING = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--include-partial-messages'];

export const claude: AgentCli = {
  name: 'claude',
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  howToLogIn: 'Run `claude auth login`, or set a valid ANTHROPIC_API_KEY.',
  checkerModel: 'haiku',
  findSandbox,
  objectionTo,
  describeCommands: ({ sandbox, allow }) =>
    sandbox && [
      `run any command in its sandbox, which reaches ${listSome(sandbox.hosts) || 'no other host'}`,
      ...(allow.length > 0 ? [withoutSandbox(allow)] : []),
    ],

  async isLoggedIn(env, run) {
    if (env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN || env.CLAUDE_CODE_OAUTH_TOKEN) return true;
    const loggedIn = valueAt(parseJson((await run(['auth', 'status'])).stdout), 'loggedIn');
    return typeof loggedIn === 'boolean' ? loggedIn : null;
  },

  async converse(program, request, report) {
    const { role, model, resume, limits, prices, prompt } = request;
    const { flags, settings } = (role === 'checker' ? checkerPermissions : makerPermissions)(request);
    let control: ControlChannel | undefined;
    return {
      argv: [
        ...[program, '-p', '--verbose', ...STREAMING, ...flags, ...askingFlags(request)],
        ...['--settings', writeSideFile(request.scratch, `claude-${role}.json`, JSON.stringify(settings))],
        ...(role === 'checker' ? ['--json-schema', JSON.stringify(VERDICT_SCHEMA)] : []),
        ...(model ? ['--model', model] : []),
        ...(resume ? ['--resume', resume.id] : []),
        // Its own limit counts in its own prices, and cannot be zero.
        ...(prices ? [] : ['--max-budget-usd', Math.max(limits.costUsd, 1e-6).toFixed(6)]),
        ...request.args,
      ],
      // Background commands and sub-agents would outlive the result.
      env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
      listen(child) {
        control = openControl(child.stdin);
        control.ask({ subtype: 'initialize', hooks: { PostToolBatch: [{ hookCallbackIds: ['donewhen'] }] } });
        onEvents(child, claudeEvents(request, control, startMetering(control, report, resume !== undefined), report));
        control.send({ type: 'user', message: { role: 'user', content: prompt } });
      },
      polite: { ask: () => control?.ask({ subtype: 'interrupt' }), graceMs: 600 },
    };
  },
};
