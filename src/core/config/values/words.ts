import { expected, Mistake, type ValueParser } from './mistake.ts';
import { nearest } from './nearest.ts';

export const PERMISSIONS = ['project', 'least', 'full'] as const;
export const AGENT_NAMES = ['claude', 'codex', 'opencode', 'gemini', 'copilot'] as const;
/** The agents with a short name that are driven through the Agent Client Protocol. They are makers only. */
const ACP_NAMES = ['cursor', 'goose', 'kiro', 'qwen'] as const;
export const MAKER_NAMES = [...AGENT_NAMES, ...ACP_NAMES] as const;
export type AcpName = (typeof ACP_NAMES)[number];
export type AgentName = (typeof AGENT_NAMES)[number];

/** Text that is passed on exactly as it is, even if empty. */
export const parseLiteral: ValueParser<string> = (input) => {
  if (typeof input === 'object' || input === undefined) return expected('text', input);
  return String(input).includes('\0') ? new Mistake('must not hold a NUL character.') : String(input);
};

export const parseText: ValueParser<string> = (input) => {
  const text = parseLiteral(input);
  return text instanceof Mistake ? text : text.trim() || expected('text', input);
};

export const parseCommand: ValueParser<string> = (input) => {
  if (typeof input !== 'boolean') return parseText(input);
  return new Mistake(`must be a command, but YAML reads ${input} as a boolean. Put it in quotes: "${input}".`);
};

export const parseSwitch: ValueParser<boolean> = (input) => {
  const word = typeof input === 'object' ? '' : String(input).toLowerCase();
  if (['true', 'yes', 'on'].includes(word)) return true;
  return ['false', 'no', 'off'].includes(word) ? false : expected('true or false', input);
};

export function oneWordOf<const Word extends string>(words: readonly Word[]): ValueParser<Word> {
  return (input) => {
    const typed = typeof input === 'string' ? input.trim().toLowerCase() : '';
    return words.find((word) => word === typed) ?? expected(alternatives(words), input, nearest(typed, words));
  };
}

export const parseAgentName = oneWordOf(MAKER_NAMES);

/** The keys that a maker's name stands for. */
export function makerNamed(name: AgentName | AcpName): { use: AgentName } | { use: 'acp'; acp: string } {
  const use = AGENT_NAMES.find((each) => each === name);
  return use ? { use } : { use: 'acp', acp: name };
}

/** `a, b or c`. */
export function alternatives(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words.join('');
}

/** A parser for text in some notation: `read` sees it only once it is known to be text. */
export function notation(read: (text: string) => string | Mistake, parse = parseText): ValueParser<string> {
  return (input) => {
    const text = parse(input);
    return text instanceof Mistake ? text : read(text);
  };
}
