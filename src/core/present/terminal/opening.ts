import { describeAgent } from '../../model/attempts.ts';
import { type Caps, DEFAULT_CAPS } from '../../model/caps.ts';
import type { RunInfo } from '../../model/events.ts';
import { clip, describeBase, formatDuration, formatMoney, plural } from '../../model/format.ts';
import { beside, labelled, type Style } from './style.ts';
import { firstLines, oneLine } from './text.ts';

/** What is in force, shown before anything is spent. */
export function openingLines(info: RunInfo, style: Style): string[] {
  const open = info.items.filter((item) => item.status === 'open').length;
  const lineage = info.continues ? `, continuing ${info.continues}` : '';
  return [
    `${style.paint('bold', `Donewhen: ${oneLine(info.loop)}`)}  ${style.paint('dim', `run ${info.runId}${lineage}`)}`,
    ...beside(style, 'Goal', info.goal.trim() ? firstLines(style.fit(clip(info.goal.trim(), 2000), 13), 4) : []),
    ...labelled(style, 'Base', info.against ? [describeBase(info.against)] : []),
    ...labelled(
      style,
      'Done when',
      info.conditions.map(({ name }) => oneLine(name)),
    ),
    ...labelled(
      style,
      'Checklist',
      info.items.length > 0 ? [`${open} of ${plural(info.items.length, 'item')} open`] : [],
    ),
    ...labelled(style, 'Caps', [describeCaps(info.caps)]),
    ...labelled(style, 'Maker', [
      info.caps.turns === 0 ? 'none: this run only checks' : clip(describeAgent(info.maker), 200),
    ]),
    ...labelled(style, 'It may', info.permissions),
    ...(info.laterMakers ?? []).flatMap((maker) => [
      ...labelled(style, info.parallel && open === 0 ? 'Maker' : 'Next maker', [clip(describeAgent(maker), 200)]),
      ...labelled(style, 'It may', maker.permissions),
    ]),
    ...labelled(style, 'At once', info.parallel ? [describeParallel(info.parallel, open)] : []),
    ...labelled(style, 'Checker', [info.checker ? clip(describeAgent(info.checker), 200) : 'none']),
    ...labelled(style, 'Worktree', info.worktree ? [info.worktree] : []),
  ];
}

function describeParallel(count: number, openItems: number): string {
  return openItems > 0 ? `up to ${count} items, each in a copy` : `${count} attempts in a race, each in a copy`;
}

/** The four caps that every run has, and any other that differs from its default. */
function describeCaps(caps: Caps): string {
  const stated = (cap: keyof Caps, describe: (value: number) => string) => {
    const value = caps[cap];
    return value == null || value === DEFAULT_CAPS[cap] ? [] : [describe(value)];
  };
  return [
    ...(caps.turns > 0 ? [plural(caps.turns, 'turn')] : []),
    formatMoney(caps.costUsd),
    formatDuration(caps.timeMs),
    ...(caps.turns > 0 ? [`${plural(caps.stall, 'turn')} without progress`] : []),
    ...stated('tokens', (tokens) => plural(tokens, 'token')),
    ...stated('steps', (steps) => `${plural(steps, 'step')} a turn`),
    ...stated('turnTimeMs', (ms) => `${formatDuration(ms)} a turn`),
    ...stated('silenceMs', (ms) => `${formatDuration(ms)} of silence`),
    ...stated('reviews', (reviews) => plural(reviews, 'veto', 'vetoes')),
    ...stated('retries', (retries) => `${plural(retries, 'try', 'tries')} an item`),
    ...stated('waitMs', (ms) => `${formatDuration(ms)} waiting for a quota`),
    ...stated('ciMs', (ms) => `${formatDuration(ms)} waiting for CI`),
  ].join(' · ');
}
