import * as vscode from 'vscode';
import type { Ending } from '../../core/model/events.ts';
import { formatMinute, formatSpend, plural } from '../../core/model/format.ts';
import { outcomeTitle } from '../../core/model/outcome.ts';

/** What a history record and an ending have in common. A live run has no outcome. */
type Summary = Pick<Ending, 'turns' | 'costUsd' | 'costBasis'> & {
  outcome: string | null;
  reason: string | null;
  trigger?: string;
};

export const ICONS = {
  running: new vscode.ThemeIcon('sync~spin'),
  paused: new vscode.ThemeIcon('debug-pause'),
  good: new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed')),
  bad: new vscode.ThemeIcon('error', new vscode.ThemeColor('testing.iconFailed')),
  attention: new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
  dropped: new vscode.ThemeIcon('circle-slash'),
  unknown: new vscode.ThemeIcon('circle-large-outline'),
};

export function runIcon(run: Summary, isPaused = false): vscode.ThemeIcon {
  const { outcome, reason } = run;
  if (isRepeatedFiring(run)) return ICONS.unknown;
  if (outcome === null) return isPaused ? ICONS.paused : ICONS.running;
  if (outcome === 'done') return ICONS.good;
  if (outcome === 'blocked') return ICONS.attention;
  return reason === 'cancelled' ? ICONS.dropped : ICONS.bad;
}

/** `Stopped: stalled · 3 turns · $0.31`. */
export function summarizeRun(run: Summary): string {
  const { outcome, reason, turns } = run;
  if (outcome === null || reason === null) return 'Running';
  if (isRepeatedFiring(run)) return "Same failure: see the earlier run's work";
  return [outcomeTitle({ outcome, reason }), ...(turns ? [plural(turns, 'turn'), formatSpend(run)] : [])].join(' · ');
}

/** A schedule only checks, and starts no maker, once one has had its try at these files. */
function isRepeatedFiring({ trigger, reason }: Summary): boolean {
  return trigger === 'schedule' && reason === 'unproven';
}

/** The time for a run of today, and the date for an older one, as `donewhen history` writes them. */
export function whenStarted({ startedAt }: { startedAt: string }): string {
  const [date = '', time = ''] = formatMinute(startedAt).split(' ');
  return formatMinute(new Date()).startsWith(date) ? time : date;
}
