import { onLines } from '../../process/lines.ts';
import { textOf } from '../../store/files.ts';
import type { AgentCli } from '../cli-agent.ts';
import { onEvents } from '../events.ts';
import { AGENT_HOMES } from '../side-files.ts';
import { followChat } from './chat.ts';
import { exitFault, geminiEvents, retryFault } from './events.ts';
import { createLinks, permissionFlags } from './permissions.ts';

export const gemini: AgentCli = {
  name: 'gemini',
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  howToLogIn: 'Run `gemini` once and sign in, or set a valid GEMINI_API_KEY.',
  checkerModel: 'flash',
  checksFromOutside: true,

  async isLoggedIn(env) {
    if (env.GEMINI_API_KEY) return true;
    // Without a sign-in method in its settings, a key may still be in one of the .env files that it reads.
    return textOf(AGENT_HOMES.gemini(env), 'settings.json').includes('"selectedType"') ? true : null;
  },

  async converse(program, request, report) {
    const { model, resume } = request;
    const chat = followChat(AGENT_HOMES.gemini(request.env), report);
    const events = geminiEvents(chat, report);
    const links = createLinks();
    return {
      argv: [
        ...[program, '--output-format', 'stream-json', '--skip-trust', ...permissionFlags(request, links.to)],
        ...(model ? ['--model', model] : []),
        ...(resume ? ['--resume', resume.id] : []),
        ...request.args,
      ],
      input: request.prompt,
      listen(child) {
        onEvents(child, events.handlers);
        onLines(child.stderr, (line) => {
          const fault = retryFault(line);
          if (fault) report.fault(fault);
        });
      },
      poll(gone) {
        chat.read();
        if (!gone) return;
        events.flush();
        links.remove();
      },
      exited(exitCode, stderr) {
        const fault = exitFault(exitCode, events.error(), stderr);
        if (fault) report.fault(fault);
      },
      // Sent to the group, a signal leaves its shell commands running.
      polite: { signal: 'SIGTERM', to: 'pid', graceMs: 500 },
    };
  },
};
