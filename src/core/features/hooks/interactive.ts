import { isatty } from 'node:tty';
import { defaultAgent } from '../../config/defaults.ts';
import type { Loop } from '../../config/schema.ts';
import type { RunAgents } from '../../engine/agents.ts';
import type { Listeners } from '../../engine/recorder.ts';
import type { PlacedOptions } from '../../engine/start/options.ts';
import { resolveAgents } from '../../engine/start/preflight.ts';
import { outcomeSentence, outcomeTitle, statusLine } from '../../model/outcome.ts';
import { Refusal } from '../../model/refusal.ts';
import type { RunState } from '../../model/state.ts';
import { oneLine } from '../../present/terminal/text.ts';
import { runFolder } from '../../store/paths.ts';
import { interactiveMaker } from './maker.ts';

/**
 * An ordinary run whose maker is Claude Code on the person's terminal. It returns when they leave Claude Code, which
 * may be long after the run has ended and freed its lock.
 */
export async function runInteractively(
  given: PlacedOptions,
  conduct: (options: PlacedOptions, agents: RunAgents) => Promise<RunState>,
): Promise<RunState> {
  const { root, runId, self, signal } = given;
  const options = { ...given, loop: withClaude(given.loop) };
  const agents = await resolveAgents(options, root);
  if (!agents.maker?.agent.program) throw new Error('An interactive run needs a maker.');

  let state: RunState | undefined;
  const unshown: Parameters<Required<Listeners>['onEvent']>[] = [];
  const left = new AbortController();
  const catchUp = () => {
    if (!maker.hasTerminal()) for (const news of unshown.splice(0)) given.onEvent?.(...news);
    // Only between turns, so that what the person leaves behind has had its check.
    if (maker.isGone() && state?.turns.at(-1)?.outcome && !state.turns.at(-1)?.maker?.fault?.final) left.abort();
  };
  const maker = interactiveMaker({
    program: agents.maker.agent.program,
    self,
    runFolder: runFolder(root, runId),
    status: () => `Donewhen · ${state && statusLine(state)}`,
    onExit: catchUp,
  });
  const listeners: Listeners = {
    onEvent(event, now) {
      state = now;
      if (now.ending) maker.disown();
      unshown.push([event, now]);
      catchUp();
    },
    // The maker's own words have been on the screen already.
    onActivity: (activity) => activity.by === 'checker' && !maker.hasTerminal() && given.onActivity?.(activity),
  };

  try {
    const wired = { ...options, ...listeners, signal: AbortSignal.any([signal, left.signal]) };
    return await conduct(wired, { ...agents, maker: { ...agents.maker, invoke: maker.invoke, resumes: false } });
  } finally {
    // Ctrl-C is a key to Claude Code. A signal means that the terminal is gone, or that this process is to end.
    if (signal.aborted) await maker.close();
    else signal.addEventListener('abort', maker.close);
    await maker.handOver(verdictOf(state));
    catchUp();
  }
}

/** Refuses what cannot be run this way. */
function withClaude(loop: Loop): Loop {
  const agent = loop.agent ?? defaultAgent();
  const refusal = (why: string) => new Refusal('usage', `--interactive ${why}, or leave out --interactive.`);
  const other = agent.command === undefined ? (agent.use ?? 'claude') : 'a command';
  if (other !== 'claude') throw refusal(`opens Claude Code, and this loop's maker is ${other}. Add --agent claude`);
  if (loop.worktree)
    throw refusal(
      'leaves you in the conversation, and a worktree is removed when its run ends. Do without the worktree',
    );
  if (loop.laterAgents || (loop.parallel ?? 1) > 1)
    throw refusal('is one conversation with one agent. Add --agent claude --parallel 1');
  if (!isatty(0) || !isatty(1)) throw refusal('needs a terminal for its input and output. Run it in one');
  return { ...loop, agent: { ...agent, use: 'claude' } };
}

function verdictOf(state: RunState | undefined): string {
  if (!state?.ending) return 'Donewhen has failed, and nothing is proven. Leave Claude Code to see why.';
  const verdict = `${outcomeTitle(state.ending)}. ${oneLine(outcomeSentence(state, state.ending))}`;
  return `Donewhen · ${verdict}\nThe run has ended: from here on nothing is checked or capped.`;
}
