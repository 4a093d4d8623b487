import { expected, Mistake, type ValueParser } from './mistake.ts';

const DECIMAL = String.raw`(?:\d+(?:\.\d+)?|\.\d+)`;
const MONEY = new RegExp(`^(?:\\$|usd)? ?(${DECIMAL}) ?(?:\\$|usd|dollars?)?$`);
const PERCENT = new RegExp(`^(${DECIMAL}) ?(%)?$`);
const BOUND = new RegExp(`^([-+]?${DECIMAL}(?:e[-+]?\\d+)?) ?%?$`);
const TOKENS = new RegExp(`^(${DECIMAL}) ?([km])$`);
const DURATION_PART = new RegExp(`(${DECIMAL}) ?([a-z]+) ?`, 'gy');
const UNLIMITED = /^(?:-.*|\$?0+(?:\.0+)? ?[a-z]*|\+?\.?inf(?:inity|inite)?|unlimited|none|never|off|false)$/;

const DAY = 86_400_000;
/** Well below the 24.8 days at which Node's timers overflow and fire at once. */
const LONGEST_DAYS = 14;
const UNITS: [RegExp, number][] = [
  [/^(?:ms|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hrs?|hours?)$/, 3_600_000],
  [/^(?:d|days?)$/, DAY],
];

export function wholeNumber(least: number, most: number): ValueParser<number> {
  return (input) => {
    const value = /^\d+(?:\.0+)?$/.test(spelling(input)) ? Number(spelling(input)) : Number.NaN;
    if (value >= least && value <= most) return value;
    return expected(`a whole number from ${least} to ${most.toLocaleString('en-US')}`, input);
  };
}

export const parseCount = limit(wholeNumber(1, 100_000));

export const parseTokens = limit((input) => {
  const [, amount, unit] = TOKENS.exec(spelling(input)) ?? [];
  return wholeNumber(1, 1e12)(unit ? Math.round(Number(amount) * (unit === 'k' ? 1e3 : 1e6)) : input);
});

export const parsePrice: ValueParser<number> = (input) => {
  const usd = Number(MONEY.exec(spelling(input))?.[1]);
  return usd <= 100_000 ? usd : expected('US dollars up to 100,000, such as 5 or 0.50', input);
};

export const parseCost = limit(parsePrice);

/** In milliseconds. */
export const parseDuration = limit((input) => {
  const text = spelling(input);
  if (/^[\d.]+$/.test(text) && Number(text) > 0) {
    return new Mistake(`needs a unit: ${text}s, ${text}m or ${text}h.`, `${text}${Number(text) > 120 ? 's' : 'm'}`);
  }
  const parts = [...text.matchAll(DURATION_PART)];
  const ms = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * unitMs(unit), 0);
  const readWhole = parts.map(([part]) => part).join('') === text;
  if (!readWhole || !(ms >= 1)) return expected('a duration such as 90s, 30m or 1h30m', input);
  return ms <= LONGEST_DAYS * DAY ? Math.round(ms) : expected(`at most ${LONGEST_DAYS} days`, input);
});

export const parsePercent: ValueParser<number> = (input) => {
  const [, digits, sign] = PERCENT.exec(spelling(input)) ?? [];
  const percent = Number(digits);
  if (!(percent <= 100)) return expected('a percentage from 0 to 100, such as 90 or 90%', input);
  if (sign || percent === 0 || percent > 1) return percent;
  const asShare = `${Number((percent * 100).toFixed(6))}%`;
  return new Mistake(`is ambiguous: ${digits} could be ${asShare} or ${digits}%.`, asShare);
};

export const parseBound: ValueParser<number> = (input) => {
  const value = Number(BOUND.exec(spelling(input))?.[1]);
  return Number.isFinite(value) ? value : expected('a number', input);
};

/** Other tools read 0, -1 or "none" as no limit, so those are told plainly that there is no such thing. */
function limit(parse: ValueParser<number>): ValueParser<number> {
  return (input) => {
    const value = parse(input);
    if (value !== 0 && !UNLIMITED.test(spelling(input))) return value;
    return new Mistake(
      `${expected('above zero and finite', input).message} A cap cannot be turned off: set a high one.`,
    );
  };
}

/** A number as typed, without its thousands separators. Anything too long to be one is empty, and so refused. */
function spelling(input: unknown): string {
  const text = typeof input === 'object' ? '' : String(input).trim().toLowerCase().replace(/\s/g, ' ');
  if (text.length > 40) return '';
  // "$1,500" is left to be refused: in much of the world that is a dollar and a half.
  return /^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:,\d{3}){2,})$/.test(text) ? text.replace(/[,_]/g, '') : text;
}

function unitMs(unit: string): number {
  return UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN;
}
