import * as vscode from 'vscode';
import type { LoopFlags } from '../../core/config/flags.ts';
import { Mistake, type ValueParser } from '../../core/config/values/mistake.ts';
import { parseCost, parseCount, parseDuration } from '../../core/config/values/quantities.ts';
import type { Caps } from '../../core/model/caps.ts';
import { formatMoney } from '../../core/model/format.ts';
import { plain } from '../text/plain.ts';

/** Caps as a person types them. */
export type CapChoices = Required<Pick<LoopFlags, 'maxTurns' | 'maxCost' | 'maxTime' | 'maxStall'>>;

export interface Field<Key> {
  key: Key;
  label: string;
  icon: string;
  /** Shown in place of an empty value. */
  empty?: string;
  /** Asks for a new value, and gives `undefined` to keep the old. */
  edit(value: string): Thenable<string | undefined>;
}

export const CAP_FIELDS: Field<keyof CapChoices>[] = [
  textField('maxTurns', 'Turn cap', 'sync', 'The most turns that the maker gets.', parseCount),
  textField('maxCost', 'Cost cap', 'credit-card', 'The most US dollars, for maker and checker together.', parseCost),
  textField('maxTime', 'Time cap', 'watch', 'The most working time, such as 90s or 1h30m.', parseDuration),
  textField('maxStall', 'Stall cap', 'pulse', 'The most turns in a row without progress.', parseCount),
];

/** One list that shows what is about to be spent on what. Enter goes ahead, and any other row can be edited first. */
export async function confirm<Key extends string>(
  { title, action }: { title: string; action: string },
  fields: Field<Key>[],
  initial: Record<Key, string>,
): Promise<Record<Key, string> | undefined> {
  const values = { ...initial };
  for (;;) {
    const items: (vscode.QuickPickItem & { field?: Field<Key> })[] = [
      { label: `$(play) ${action}` },
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      ...fields.map((field) => ({
        label: `$(${field.icon}) ${field.label}`,
        description: plain(values[field.key]) || field.empty,
        field,
      })),
    ];
    const placeHolder = 'Press Enter to start, or pick a row to change it';
    const picked = await vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true });
    if (!picked?.field) return picked && values;
    values[picked.field.key] = (await picked.field.edit(values[picked.field.key]))?.trim() ?? values[picked.field.key];
  }
}

export function textField<const Key>(
  key: Key,
  label: string,
  icon: string,
  prompt: string,
  parse?: ValueParser<unknown>,
): Field<Key> {
  const validateInput = (typed: string) => {
    const value = parse?.(typed);
    return value instanceof Mistake ? plain(`${label} ${value.message}`) : undefined;
  };
  const edit = (value: string) =>
    vscode.window.showInputBox({ title: label, prompt, value, validateInput, ignoreFocusOut: true });
  return { key, label, icon, edit };
}

export function capChoices({ turns, costUsd, timeMs, stall }: Caps): CapChoices {
  // These are read back as the caps, so neither may be rounded.
  const maxCost = parseCost(formatMoney(costUsd)) === costUsd ? formatMoney(costUsd) : `$${costUsd}`;
  const maxTime = timeMs % 60_000 === 0 ? `${timeMs / 60_000}m` : `${timeMs / 1000}s`;
  return { maxTurns: String(turns), maxCost, maxTime, maxStall: String(stall) };
}

export function capFlags({ maxTurns, maxCost, maxTime, maxStall }: CapChoices): string[] {
  return [`--max-turns=${maxTurns}`, `--max-cost=${maxCost}`, `--max-time=${maxTime}`, `--max-stall=${maxStall}`];
}
