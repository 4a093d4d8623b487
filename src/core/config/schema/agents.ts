import * as z from 'zod/mini';
import { expected } from '../values/mistake.ts';
import { parsePrice } from '../values/quantities.ts';
import {
  AGENT_NAMES,
  type AgentName,
  MAKER_NAMES,
  makerNamed,
  oneWordOf,
  PERMISSIONS,
  parseLiteral,
  parseSwitch,
} from '../values/words.ts';
import {
  choice,
  command,
  type Faults,
  field,
  into,
  list,
  mapping,
  onOrOff,
  optional,
  refuseKey,
  required,
  text,
  word,
  wordOrMapping,
} from './fields.ts';

const price = field(parsePrice, { type: ['number', 'string'] });
const prices = optional(
  mapping(
    {
      input: required(price, 'US dollars for a million input tokens.'),
      output: required(price, 'US dollars for a million output tokens.'),
      cacheRead: optional(price, 'US dollars for a million tokens read from the cache.'),
      cacheWrite: optional(price, 'US dollars for a million tokens written to the cache.'),
    },
    '{ input: 3, output: 15 }',
  ),
  'What the model costs, where Donewhen does not know or you pay another rate.',
);

const args = optional(
  z.array(field(parseLiteral, { type: ['string', 'number'] }), {
    error: ({ input }) => expected('a list with one argument an item, such as [--effort, high]', input).message,
  }),
  'More arguments for the CLI, as a list. They are passed as they are.',
);

const makerKeys = mapping(
  {
    use: optional(word(MAKER_NAMES), 'The agent CLI. Default: the first one installed.'),
    command: optional(command, 'A shell command as the maker, in place of `use`. It gets the prompt on stdin.'),
    acp: optional(command, 'The command of an agent that speaks the Agent Client Protocol, in place of `use`.'),
    model: optional(text, "The model, as the CLI names it. Default: the CLI's own."),
    allow: optional(list(command), "Commands that it may run with any arguments, besides the conditions' own."),
    permissions: optional(
      word(PERMISSIONS),
      "`project` (the default): any command in the agent's sandbox or, with no sandbox, the project's interpreters and scripts. `least`: only the conditions' commands and `allow`. `full`: anything.",
    ),
    network: optional(
      onOrOff,
      "Open the whole network to Codex's sandbox, which otherwise cannot even reach localhost.",
    ),
    context: optional(
      word(['fresh', 'resume']),
      '`fresh` (the default): every turn is a new conversation. `resume`: one conversation for the whole run.',
    ),
    args,
    prices,
  },
  '{ use: claude }',
);

const checkerKeys = mapping(
  {
    use: optional(word(AGENT_NAMES), "The agent CLI that reviews. Default: the maker's."),
    command: optional(command, 'A shell command as the checker, in place of `use`. It gets the prompt on stdin.'),
    model: optional(
      text,
      "The model. Default: `haiku` for Claude Code, `flash` for Gemini CLI, and otherwise the CLI's own.",
    ),
    agentFile: optional(text, 'A Claude Code agent file with the instructions and the model of the checker.'),
    args,
    prices,
  },
  '{ use: codex }',
);

const makerWord = word(MAKER_NAMES);
const CHECKER_WORDS = ['off', ...AGENT_NAMES] as const;
const checkerWord = field((input) => (parseSwitch(input) === false ? 'off' : oneWordOf(CHECKER_WORDS)(input)), {
  type: 'string',
  enum: CHECKER_WORDS,
});

const makerSchema = into(wordOrMapping(makerWord, makerKeys), (given, faults) => {
  const keys: z.output<typeof makerKeys> = typeof given === 'string' ? { use: given } : given;
  const { allow = [], permissions = null, context = 'fresh', args = [] } = keys;
  const maker = { ...keys, ...makerOf(keys, faults), allow, permissions, context, args };
  if (maker.use === 'acp' && args.length > 0)
    refuseKey(faults, ['args'], 'An ACP agent takes its arguments in its command: `acp: qwen --acp --debug`.');
  if (maker.use === 'acp' && context === 'resume')
    refuseKey(faults, ['context'], 'An ACP agent starts every turn afresh. Remove `context`.');
  return maker;
});

const makerList = z.array(makerSchema).check(z.minLength(1, 'needs an agent, such as [claude, codex].'));

/** One maker, or several in order. */
export const agentSchema = into(
  choice([makerWord, makerKeys, makerList], (input) => (Array.isArray(input) ? makerList : makerSchema)),
  (read) => [read].flat() as AgentSpec[],
);

export const checkerSchema = into(wordOrMapping(checkerWord, checkerKeys), (given, faults) => {
  if (given === 'off') return given;
  const keys: z.output<typeof checkerKeys> = typeof given === 'string' ? { use: given } : given;
  const use = programOf(keys, faults) ?? (keys.agentFile ? 'claude' : null);
  if (keys.agentFile && use !== 'claude') {
    const other = keys.command ? 'command' : 'use';
    refuseKey(faults, ['agentFile'], `Only Claude Code reads an \`agentFile\`. Remove \`${other}\`.`);
  }
  return { ...keys, use, args: keys.args ?? [] };
});

export type AgentSpec = z.output<typeof makerSchema>;
export type CheckerSpec = Exclude<z.output<typeof checkerSchema>, 'off'>;

interface Program<Name> {
  use?: Name | undefined;
  command?: string | undefined;
}

function makerOf(keys: z.output<typeof makerKeys>, faults: Faults): { use: AgentName | 'command' | 'acp' | null } {
  const name = programOf(keys, faults);
  if (name && keys.acp) {
    const other = name === 'command' ? name : 'use';
    refuseKey(faults, ['acp'], `\`${other}\` and \`acp\` each say what to start. Keep one of them.`);
  }
  if (keys.acp) return { use: 'acp' };
  return name === null || name === 'command' ? { use: name } : makerNamed(name);
}

function programOf<Name>({ use, command }: Program<Name>, faults: Faults): Name | 'command' | null {
  if (use && command) refuseKey(faults, ['command'], '`use` and `command` each say what to start. Keep one of them.');
  return command ? 'command' : (use ?? null);
}
