import { code, Mistake, type ValueParser } from '../../config/values/mistake.ts';
import { parseCost, parseCount, parseDuration, parseTokens } from '../../config/values/quantities.ts';
import type { Caps } from '../../model/caps.ts';
import { type Piece, refusalAt } from './pieces.ts';

const STOP =
  /^(?:else )?(?:stop(?:ping)?|give up|abort|quit|bail(?: out)?) (?:(?:after|at)(?: |$)|(?:when|once|if) (?=[\d$]))|^(?:don't|do not) (?:go beyond|exceed) (?=[\d$])/;
const LIMIT =
  /^(?:(?:after|when|once|if|within|in|for|with|using|spend(?:ing)?|a|at most|no more than|up to|under|max(?:imum)?|budget|limit|of|cap):? )+/;
const AFTER_AMOUNT =
  / (?:at most|max|(?:(?:is|are|has|have) )?(?:been )?(?:spent|used(?: up)?|reached|passed|elapsed))$/;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const TURNS = '(?:turn|iteration|attempt|round|run)s?|tries|try';

/** The first that fits wins. Its group is the amount. */
const UNITS: [RegExp, keyof Caps, ValueParser<number>][] = [
  [new RegExp(`^(\\S+) (?:${TURNS}) (?:in a row )?with(?:out| no) progress$`), 'stall', parseCount],
  [new RegExp(`^(\\S+) (?:${TURNS})$`), 'turns', parseCount],
  [/^(\S+) tokens$/, 'tokens', parseTokens],
  [/^(-?\$ ?\S+|\S+ ?(?:\$|usd|dollars?))(?: budget)?$/, 'costUsd', parseCost],
  [/^((?:-?[\d.]+ ?(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) ?){1,4})$/, 'timeMs', parseDuration],
];

/**
 * The caps in a piece such as `stop after 4 turns / 30 minutes`, or `undefined` if it is about something else.
 * `follows`: the piece before it stated caps, so `$5` alone is one more.
 */
export function readCaps({ text, start }: Piece, follows: boolean): Partial<Caps> | undefined {
  const words = text.toLowerCase().replace(/\s+/g, ' ');
  if (follows && /^which ?ever (?:comes|is) first$/.test(words)) return {};
  const stop = STOP.exec(words)?.[0];
  if (!stop && !follows && !LIMIT.test(words) && !/ (?:at most|max)$/.test(words)) return undefined;

  const caps: Partial<Caps> = {};
  for (const part of words.slice(stop?.length).split('/')) {
    const amount = inDigits(
      part
        .trim()
        .replace(/^an? (?=hour|minute|day|dollar)/, '1 ')
        .replace(LIMIT, ''),
    );
    const [pattern, cap, parse] = UNITS.find(([unit]) => unit.test(amount)) ?? [];
    // A limit that is not understood must never be dropped, or taken for a condition.
    if (!pattern || !cap || !parse) {
      if (!stop && !(follows && /^[\d$]\S*(?: \S+)?$/.test(amount))) return undefined;
      throw refusalAt(start, `${code(text)} is not a limit. Try "or stop after 4 turns / 30 minutes / 5 dollars".`);
    }
    const value = parse(pattern.exec(amount)?.[1]);
    if (value instanceof Mistake) throw refusalAt(start, `the limit in ${code(text)} ${value.message}`);
    caps[cap] = Math.min(value, caps[cap] ?? Infinity);
  }
  return caps;
}

function inDigits(amount: string): string {
  const digits = amount.replace(/^[a-z]+/, (word) =>
    NUMBER_WORDS.includes(word) ? `${NUMBER_WORDS.indexOf(word)}` : word,
  );
  return digits.replace(AFTER_AMOUNT, '').replace(/^half an hour$/, '30m');
}
