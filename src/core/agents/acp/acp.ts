import { Refusal } from '../../model/refusal.ts';
import type { Environment } from '../../process/environment.ts';
import type { Agent } from '../agent.ts';
import { describeGrant } from '../allow.ts';
import { withAgentPath, withOwnFaults } from '../cli-agent.ts';
import { missingProgram } from '../command/command.ts';
import { type KnownAgent, recognise } from './known.ts';

/** How long it may take to end its commands and state its spend, once it is told to stop. */
const CANCEL_MS = 1500;

/** Any agent that speaks the Agent Client Protocol, as a maker. */
export function acpAgent(nameOrCommand: string, env: Environment, where: { cwd?: string; shell?: string }): Agent {
  const known = recognise(nameOrCommand);
  const { title, command } = known;
  const missing = missingProgram(command, withAgentPath(env), where);
  if (missing) {
    const advice = 'If it is installed outside the PATH, set DONEWHEN_AGENT_PATH to its folder.';
    throw new Refusal('no-agent', `${title} cannot start: ${missing} is missing or not executable. ${advice}`);
  }
  const howToLogIn = 'Start it once by itself and log in, or set a valid key.';
  return {
    name: 'acp',
    title,
    program: command,
    caveat: [aboutCaps(known), known.unreported].filter(Boolean).join(' '),
    describePermissions: (grant) => [
      ...describeGrant(grant),
      ...(grant.permissions === 'full' ? [] : ['do whatever its own settings allow without asking']),
    ],
    async converse(request, reporter) {
      // The SDK is large, and most runs have no use for it.
      const { openSession } = await import('./session.ts');
      const report = withOwnFaults({ title, howToLogIn }, reporter);
      const session = openSession(known, request, report);
      return {
        argv: { command, shell: request.shell },
        env: { ...withAgentPath(request.env), ...known.env, PWD: request.cwd },
        listen: session.start,
        exited(exitCode) {
          if (exitCode !== 0 || session.isOver()) return;
          report.fault({ kind: 'crash', message: 'it exited without an answer in the Agent Client Protocol' });
        },
        polite: { ask: session.cancel, graceMs: CANCEL_MS },
      };
    },
  };
}

function aboutCaps({ title, isMeteredLive }: KnownAgent): string {
  if (isMeteredLive) return `${title} reports its tokens as it goes, so every cap holds inside a turn.`;
  return (
    `Inside a turn, the caps on time, steps and silence hold. ${title} may report its spend only when a turn ends. ` +
    'Until then the caps on cost and tokens go by an estimate from its tool calls, so a turn can pass them.'
  );
}
