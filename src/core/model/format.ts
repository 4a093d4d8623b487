import type { Against } from './events.ts';
import type { Spend } from './spend.ts';

/** `$5` for whole dollars, `$0.83` otherwise. A sum that would round to nothing is `<$0.01`. */
export function formatMoney(usd: number): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `$${Number.isInteger(usd) ? usd : usd.toFixed(2)}`;
}

/** `$0.83` as reported, `~$0.83` as an estimate, `≥$0.83` when part is missing, `$?` when unknown. */
export function formatSpend({ costUsd, costBasis }: Pick<Spend, 'costUsd' | 'costBasis'>): string {
  if (costUsd === null) return '$?';
  return { reported: '', estimated: '~', partial: '≥' }[costBasis] + formatMoney(costUsd);
}

/** The two largest units, as a loop file spells them: `450ms`, `12s`, `1m30s`, `2h5m`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m${seconds % 60 ? `${seconds % 60}s` : ''}`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)}h${minutes % 60 ? `${minutes % 60}m` : ''}`;
}

/** `main (1a2b3c4)`, or the short id alone where the commit was named by its id. */
export function describeBase({ ref, commit }: Against): string {
  return ref.length >= 4 && commit.startsWith(ref) ? commit.slice(0, 7) : `${ref} (${commit.slice(0, 7)})`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** `a, b, c and 4 more`. */
export function listSome(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export function clip(text: string, most: number): string {
  // Half of a surrogate pair is not text, and strict JSON readers refuse it.
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** `2027-01-31 14:05`, in local time. Without `Intl`, whose first use takes longer than a whole verb. */
export function formatMinute(time: string | Date): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

/** `950`, `12.5K`, `2M`. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}
