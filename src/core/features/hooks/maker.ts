import { join } from 'node:path';
import type { AgentRequest, AgentResult } from '../../agents/agent.ts';
import { loadPricer } from '../../agents/spend/prices.ts';
import { promptFile } from '../../store/paths.ts';
import { poll } from '../../store/poll.ts';
import type { InteractiveSession } from './calls.ts';
import { startClaude } from './claude-process.ts';
import { LOOK_MS, openMailbox } from './mailbox.ts';
import { isLastWord, release } from './protocol.ts';
import { followTranscripts } from './transcripts.ts';
import { watchTurn } from './turn.ts';

/** Interactive Claude Code as a maker like any other. The first turn opens it, and each later one sends it back. */
export interface InteractiveMaker {
  invoke(request: AgentRequest): Promise<AgentResult>;
  hasTerminal(): boolean;
  /** The person has closed it, or it has died. */
  isGone(): boolean;
  /** The run is over, and Claude Code stays. */
  disown(): void;
  /** Gives the verdict to the hook that waits, or else to the next one. Resolves when Claude Code has exited. */
  handOver(verdict: string): Promise<void>;
  close(): Promise<void>;
}

export interface MakerOptions {
  program: string;
  self: string[];
  runFolder: string;
  status(): string;
  onExit(): void;
}

export function interactiveMaker({ program, self, runFolder, status, onExit }: MakerOptions): InteractiveMaker {
  let session: InteractiveSession | undefined;

  const open = (request: AgentRequest, before?: InteractiveSession): InteractiveSession => {
    const mailbox = before?.mailbox ?? openMailbox(join(runFolder, 'hook'));
    const transcripts = before?.transcripts ?? followTranscripts();
    const hook = [...self, '_hook', mailbox.folder];
    const launch = { program, hook, promptFile: promptFile(runFolder, request.turn), resume: before?.id };
    const claude = startClaude(request, launch);
    void claude.ended.then(onExit);
    return { claude, mailbox, transcripts, running: new Set(), written: new Set(), responses: 0 };
  };

  return {
    async invoke(request) {
      const pricer = await loadPricer(request.prices);
      if (session && !session.isClosedByUs) session.undelivered = request.prompt;
      else session = open(request, session);
      return watchTurn(session, request, { pricer, status });
    },
    hasTerminal: () => session !== undefined && !session.claude.exit,
    isGone: () => session?.claude.exit !== undefined && !session.isClosedByUs,
    disown: () => session?.claude.disown(),
    async handOver(verdict) {
      if (!session) return;
      const { claude, mailbox } = session;
      // It would go on to the opening prompt, with nothing left to stop it.
      if (!session.hasBegun) await claude.stop();
      await poll(LOOK_MS, () => {
        const calls = mailbox.waiting();
        for (const call of calls) call.answer(release(call, verdict));
        return claude.exit !== undefined || calls.some(isLastWord);
      }).finally(mailbox.close);
      await claude.ended;
    },
    close: async () => session?.claude.stop(),
  };
}
