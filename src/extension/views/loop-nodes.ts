import * as vscode from 'vscode';
import type { Problem } from '../../core/config/problem.ts';
import type { Condition, Loop } from '../../core/config/schema.ts';
import { enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import type { ConditionResult } from '../../core/model/check.ts';
import { formatDuration, formatMoney, plural } from '../../core/model/format.ts';
import type { CheckResults } from '../checks/results.ts';
import type { LoopRef } from '../loops/target.ts';
import { ICONS } from '../runs/labels.ts';
import { plain } from '../text/plain.ts';
import { contextOf, type TreeNode } from './node.ts';

const RESULT_ICONS: Record<ConditionResult['status'], vscode.ThemeIcon> = {
  holds: ICONS.good,
  fails: ICONS.bad,
  error: ICONS.attention,
  deferred: ICONS.unknown,
};

/** What is inside a loop: each condition with its last result, the caps, and the schedule. */
export function partsOfLoop(ref: LoopRef, loop: Loop, results: CheckResults): TreeNode[] {
  const conditions = loop.done.map((condition) => conditionNode(ref, condition, results.get(ref.file, condition.name)));
  const schedule = loop.schedule ? [scheduleNode(ref, loop.schedule.cron)] : [];
  return [...conditions, fact('dashboard', 'Caps', describeCaps(loop)), ...schedule];
}

export function problemNode(file: string, { message, line, column }: Problem): TreeNode {
  const place = new vscode.Position(line - 1, column - 1);
  const command = openFile(file, { selection: new vscode.Range(place, place) });
  return { item: { label: plain(message), description: `line ${line}`, iconPath: ICONS.bad, command } };
}

export function openFile(file: string, options?: vscode.TextDocumentShowOptions): vscode.Command {
  return { title: 'Open Loop File', command: 'vscode.open', arguments: [vscode.Uri.file(file), options] };
}

function conditionNode(ref: LoopRef, { name }: Condition, result?: ConditionResult) {
  const failures = result?.failures.map((failure) => `• ${plain(failure.name, 120)}`) ?? [];
  const item = {
    label: plain(name),
    description: result && plain(result.summary),
    tooltip: [plain(`${name}: ${result?.summary ?? 'not checked yet'}`), ...failures].join('\n'),
    iconPath: result ? RESULT_ICONS[result.status] : ICONS.unknown,
    contextValue: contextOf('condition'),
  };
  return { ...ref, condition: name, item };
}

function scheduleNode(ref: LoopRef, cron: string): TreeNode {
  const enabled = enabledSchedules(ref.folder).find(({ name }) => name === ref.name);
  const next =
    enabled && new Date(enabled.nextAt).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
  const { item } = fact('calendar', 'Schedule', `${cron} · ${next ? `next ${next}` : 'not enabled'}`);
  const tooltip = enabled?.last ? plain(enabled.last) : item.tooltip;
  return { ...ref, item: { ...item, tooltip, contextValue: contextOf(enabled ? 'enabled' : 'disabled') } };
}

function fact(icon: string, label: string, value: string): TreeNode {
  const description = plain(value);
  return { item: { label, description, tooltip: description, iconPath: new vscode.ThemeIcon(icon) } };
}

function describeCaps({ caps: stated, done }: Loop): string {
  const { turns, costUsd, timeMs, stall } = { ...DEFAULT_CAPS, ...stated };
  const scales = done.some(({ kind }) => kind === 'checklist');
  const cap = (key: keyof typeof stated, text: string, noun: string) =>
    scales && stated[key] === undefined ? `${noun} by item count` : text;
  return [
    cap('turns', plural(turns, 'turn'), 'turns'),
    cap('costUsd', formatMoney(costUsd), 'cost'),
    cap('timeMs', formatDuration(timeMs), 'time'),
    `stall ${stall}`,
  ].join(' · ');
}
