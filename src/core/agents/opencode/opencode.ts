import { onLines } from '../../process/lines.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { opencodeEvents } from './events.ts';
import { followLog } from './log.ts';
import { AGENT_NAME, opencodeSettings } from './permissions.ts';

export const opencode: AgentCli = {
  name: 'opencode',
  title: 'opencode',
  npmPackage: 'opencode-ai',
  howToLogIn: 'Run `opencode auth login`, or set a valid key for the provider of its model.',
  // It has many providers, and some need no login.
  isLoggedIn: async () => null,

  async converse(program, request, report) {
    const { model, resume } = request;
    const log = followLog(report);
    const events = opencodeEvents(log, report);
    return {
      argv: [
        ...[program, 'run', '--format', 'json', '--agent', AGENT_NAME, '--print-logs', '--log-level', 'INFO'],
        // Without a title, it pays a model for one and leaves that out of its figures.
        ...(resume ? ['--session', resume.id] : ['--title', 'Donewhen']),
        ...(model ? ['--model', model] : []),
        ...request.args,
      ],
      // It takes its folder from PWD.
      env: { PWD: request.cwd, ...opencodeSettings(request) },
      input: request.prompt,
      listen(child) {
        onEvents(child, events.handlers);
        onLines(child.stderr, log.read);
      },
      poll: (gone) => (gone ? events.end() : log.checkRetry()),
      exited(exitCode) {
        if (exitCode === 0) report.finished();
      },
    };
  },
};
