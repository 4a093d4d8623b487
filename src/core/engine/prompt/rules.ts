import type { Condition } from '../../config/schema.ts';
import { turnsUsed } from '../../model/attempts.ts';
import { formatMoney } from '../../model/format.ts';
import type { ConfiguredAgent } from '../agents.ts';
import { remainingFor } from '../budget.ts';
import { askForMessage } from '../end/commit-message.ts';
import type { Run } from '../run.ts';

const MOST_NAMED = 30;

/** What the maker has left, what it may do, and the honest way out. */
export function describeRules({ record: { state }, caps, loop, commits }: Run, maker: ConfiguredAgent): string {
  const { permissions } = maker.settings;
  const left = formatMoney(Math.max(0, remainingFor('maker', state).costUsd));
  const lines = [
    `This is turn ${turnsUsed(state)} of at most ${caps.turns}, with ${left} left to spend. Try to finish in this turn.`,
    ...aboutOriginals(loop.done, state.info.goalKind !== undefined || state.items.length > 0),
    loop.protect.length > 0 && `These must stay as they are: ${quoted(loop.protect)}.`,
    loop.editable.length > 0 && `These you may change freely: ${quoted(loop.editable)}.`,
    state.theirs.length > 0 && `The person has edited ${quoted(state.theirs)} meanwhile. Keep their edits.`,
    maker.agent.program && permissions !== 'full' && aboutCommands(maker, state.info.interactive),
    'Do not commit, push or publish. End with a short message on what you changed and what you learned: the next turn sees only that.',
    commits && askForMessage(commits.subjects),
    'If the goal cannot be met honestly, or you need a decision or a command that is refused, stop and say so in your last message, on a line that starts with "BLOCKED:". That is a good outcome; a faked pass is not.',
  ];
  return lines.flatMap((line) => (line ? [`- ${line}`] : [])).join('\n');
}

function aboutOriginals(conditions: readonly Condition[], hasGoal: boolean): string[] {
  const has = (...kinds: Condition['kind'][]) => conditions.some(({ kind }) => kinds.includes(kind));
  const lines = [
    has('run', 'unbroken', 'regression', 'number', 'checklist') &&
      `${hasGoal ? 'Do the whole of what is asked, and nothing beside it.' : 'Fix the cause in the source.'} You may add tests, but the check must also pass with the originals: the tests, their configuration and the check scripts as they were at the start. Skipping, weakening, suppressing or special-casing will be found.`,
    has('run', 'unbroken', 'regression', 'checklist') &&
      `If the goal needs an original to change, such as a test of an API that is gone, change it, finish the work, and give the reason ${hasGoal ? 'in your last message' : 'on a "BLOCKED:" line'}. A person will decide.`,
    hasGoal && 'If you change a dependency, install it too: the checks run on what is installed.',
    has('coverage') &&
      'Raise coverage with tests that assert what the code does. Excluding code, or changing how coverage is measured, does not count.',
    has('file', 'http') && 'Make the result real: placeholder data or a canned answer does not meet the goal.',
  ];
  return lines.filter((line) => line !== false);
}

function aboutCommands({ agent, settings }: ConfiguredAgent, isInteractive: boolean): string {
  const { allow, sandbox, network } = settings;
  const inSandbox =
    'You may run any command, in a sandbox that writes only to the project, $TMPDIR and package caches.';
  if (agent.name === 'codex') {
    const offline =
      ' It has no network, not even loopback. A test that fails for that alone is not yours to fix: the check runs outside it.';
    return inSandbox + (network ? '' : offline);
  }
  if (sandbox) {
    const outside = ` Only ${quoted(allow)} can reach local services, with nothing in front and no other command on the line.`;
    return `${inSandbox} Its network reaches only the package registries.${allow.length > 0 ? outside : ''}`;
  }
  const allowed =
    allow.length > 0
      ? `You may run ${quoted(allow)}, with any arguments and nothing in front: the environment is set up. `
      : '';
  const approval = isInteractive
    ? 'Other commands wait for the person to approve them'
    : 'Nobody is there to approve other commands';
  return `${allowed}${approval}, so do not retry one that is refused.`;
}

function quoted(names: string[]): string {
  return names
    .slice(0, MOST_NAMED)
    .map((name) => `\`${name}\``)
    .join(', ');
}
