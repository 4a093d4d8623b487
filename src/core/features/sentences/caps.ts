import { code, Mistake, type ValueParser } from '../../config/values/mistake.ts';
import { parseCost, parseCount, parseDuration, parseTokens } from '../../config/values/quantities.ts';
import type { Caps } from '../../model/caps.ts';
import { type Piece, refusalAt } from './pieces.ts';

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMBER = `(?:-?\\.?\\d(?:[\\d.,_]*\\d)?|${NUMBER_WORDS.join('|')})`;
const TURNS = '(?:more )?(?:(?:turn|iteration|attempt|round|run)s?|tries|try)';
const TIME = 'ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|days?';
export const DURATION = `(?:half an hour|(?:${NUMBER} ?|an? )(?:${TIME}|d)(?: ?\\d+ ?(?:${TIME})){0,3})`;

/** The first that fits wins. Its group is the amount. */
const AMOUNTS = (
  [
    [`(${NUMBER}) ${TURNS} (?:in a row )?with(?:out| no) progress`, 'stall', parseCount],
    [`(${NUMBER}) ${TURNS}`, 'turns', parseCount],
    [`(${NUMBER} ?[km]?) tokens`, 'tokens', parseTokens],
    [`(\\$ ?${NUMBER}|(?:${NUMBER}|a) ?(?:\\$|usd|dollars?))`, 'costUsd', parseCost],
    [`(${NUMBER}) cents`, 'costUsd', (cents) => parseCost(Number(cents) / 100)],
    [`(${DURATION}) (?:per|a|each) turn`, 'turnTimeMs', parseDuration],
    [`(${DURATION})`, 'timeMs', parseDuration],
  ] satisfies [string, keyof Caps, ValueParser<number>][]
).map(([form, cap, parse]) => ({ pattern: new RegExp(`(?<![\\w.$])${form}(?!\\w)`, 'g'), cap, parse }));

/** Words that stand around a limit, and ask for nothing else. */
const FILLER = new Set(
  `stop stopping give up abort quit bail out else after at when once if within in for with using use spend spending
  a the it is are has have been spent used reached passed elapsed most no not don't do never more less than to under
  over go going beyond exceed max maximum budget limit limited of cap capped timeout time cost total only tops
  whichever comes first`.split(/\s+/),
);

const IN_QUOTES = /`[^`]*`|"[^"]*"|“[^”]*”|(?<= )'[^']*'/g;
const QUANTITY = new RegExp(
  [
    `[$€£] ?\\d[\\d.,]*|\\d[\\d.,]* ?[$€£%]`,
    `(?<![\\w.])${NUMBER}[km]?[ -]?(?:${TURNS}|${TIME}|tokens|times|usd|dollars?|cents?|bucks|euros?|pounds?|percent|[kmg]i?b|bytes)(?![\\w.]\\w|\\w)`,
    `^(?:stop|give up) (?:after|at|by|before) .*|^${NUMBER}$|\\b(?:an hour|[\\d:]+ ?[ap]m)\\b`,
  ].join('|'),
  'i',
);

/** The caps that a piece states, if it says nothing else, as `stop after 4 turns / $5` and `2 hours max` do. */
export function readCaps({ text, start }: Piece): [keyof Caps, number][] | undefined {
  const found: [keyof Caps, number | Mistake][] = [];
  let rest = text.toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ');
  for (const { pattern, cap, parse } of AMOUNTS) {
    rest = rest.replace(pattern, (_, amount: string) => {
      found.push([cap, parse(inDigits(amount))]);
      return '';
    });
  }
  const words = rest.split(/[ /:]+/).filter(Boolean);
  if (!words.every((word) => FILLER.has(word)) || (found.length === 0 && words[0] !== 'whichever')) return undefined;
  return found.map(([cap, value]) => {
    if (value instanceof Mistake) throw refusalAt(start, `the limit in ${code(text)} ${value.message}`);
    return [cap, value];
  });
}

/** In prose, a number with a unit may have been meant as a limit, and nothing would hold the run to it. */
export function refuseQuantity({ text, start }: Piece): void {
  const match = QUANTITY.exec(text.replace(IN_QUOTES, (quoted) => '_'.repeat(quoted.length)));
  if (!match) return;
  const typed = code(text.slice(match.index, match.index + match[0].length));
  const advice =
    'For a cap, write ", stop after 4 turns / 30 minutes / $5". If it describes the work, put it in quotes.';
  throw refusalAt(start + match.index, `${typed} is not a limit that can be enforced. ${advice}`);
}

export function inDigits(amount: string): string {
  const digits = (word: string) => (/^an?$/.test(word) ? 1 : NUMBER_WORDS.indexOf(word));
  return amount.replace('half an hour', '30m').replace(/^[a-z]+/, (word) => `${digits(word)}`);
}
