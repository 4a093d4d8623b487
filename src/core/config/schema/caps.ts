import { type Caps, DEFAULT_CAPS } from '../../model/caps.ts';
import { formatDuration, formatMoney } from '../../model/format.ts';
import { parseTokens } from '../values/quantities.ts';
import { cost, count, duration, field, into, mapping, optional, orEmpty } from './fields.ts';

const { turns, costUsd, timeMs, stall, silenceMs, reviews, retries, waitMs, ciMs } = DEFAULT_CAPS;
const tokens = field(parseTokens, { type: ['integer', 'string'], examples: ['500k', '2M'] });

const capKeys = {
  turns: optional(count, `The most turns that the agent gets. Default: ${turns}.`),
  cost: optional(
    cost,
    `The budget in US dollars, for agent, checker and retries together. Default: ${formatMoney(costUsd)}.`,
  ),
  time: optional(
    duration,
    `Working time, not counting pauses and waits for a quota. Default: ${formatDuration(timeMs)}.`,
  ),
  stall: optional(count, `Turns in a row without progress. Default: ${stall}.`),
  tokens: optional(tokens, 'Tokens over the whole run.'),
  steps: optional(count, 'Tool calls inside one turn.'),
  turnTime: optional(duration, 'How long the agent may work in one turn.'),
  silence: optional(duration, `How long an agent may print nothing. Default: ${formatDuration(silenceMs)}.`),
  reviews: optional(count, `How often the checker may refuse the work before you are asked. Default: ${reviews}.`),
  retries: optional(count, `Failed turns on one checklist item before it is set aside. Default: ${retries}.`),
  wait: optional(duration, `The longest wait for a quota to reset. Default: ${formatDuration(waitMs)}.`),
  ci: optional(
    duration,
    `The longest wait for a pull request's checks, after each push. Default: ${formatDuration(ciMs)}.`,
  ),
};

/** What each key of `caps` is called in a run. */
export const CAP_FIELDS = {
  turns: 'turns',
  cost: 'costUsd',
  time: 'timeMs',
  stall: 'stall',
  tokens: 'tokens',
  steps: 'steps',
  turnTime: 'turnTimeMs',
  silence: 'silenceMs',
  reviews: 'reviews',
  retries: 'retries',
  wait: 'waitMs',
  ci: 'ciMs',
} as const satisfies Record<keyof typeof capKeys, keyof Caps>;

export const capsSchema = into(
  orEmpty(mapping(capKeys, '{ turns: 4, cost: 5 }')),
  (stated): Partial<Caps> =>
    Object.fromEntries(Object.entries(stated).map(([key, cap]) => [CAP_FIELDS[key as keyof typeof capKeys], cap])),
);
