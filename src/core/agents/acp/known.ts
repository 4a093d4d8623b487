import type { AcpName } from '../../config/values/words.ts';
import type { Environment } from '../../process/environment.ts';

/** What Donewhen knows about an agent beyond the protocol. */
export interface KnownAgent {
  title: string;
  command: string;
  env?: Environment;
  /** It reports the tokens of each response as it arrives. */
  isMeteredLive?: boolean;
  /** What it spends without reporting it, as a sentence. */
  unreported?: string;
  /** Against the protocol, its output tokens leave out its thoughts. */
  countsThoughtsApart?: boolean;
}

const KNOWN: Record<AcpName | 'gemini' | 'opencode', KnownAgent> = {
  cursor: { title: 'Cursor', command: 'cursor-agent acp' },
  // Left to itself, it asks about nothing.
  goose: { title: 'goose', command: 'goose acp', env: { GOOSE_MODE: 'approve' } },
  kiro: { title: 'Kiro CLI', command: 'kiro-cli acp' },
  qwen: {
    title: 'Qwen Code',
    command: 'qwen --acp',
    isMeteredLive: true,
    unreported:
      'After each turn it makes a request that it does not report, unless `ui.enableFollowupSuggestions` is off in its settings.',
  },
  gemini: { title: 'Gemini CLI', command: 'gemini --acp', countsThoughtsApart: true },
  opencode: {
    title: 'opencode',
    command: 'opencode acp',
    // Left to itself, it asks about nothing. Its sub-agents' cost is never reported.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask', webfetch: 'ask', task: 'deny' }) },
  },
};

/** The agent that a short name or a command stands for. A known one is recognised with further arguments too. */
export function recognise(nameOrCommand: string): KnownAgent {
  const named = Object.entries(KNOWN).find(([name]) => name === nameOrCommand)?.[1];
  const known = Object.values(KNOWN).find(({ command }) => `${nameOrCommand} `.startsWith(`${command} `));
  return named ?? { title: 'The ACP agent', ...known, command: nameOrCommand };
}
