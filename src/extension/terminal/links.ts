import type * as vscode from 'vscode';
import { OFFER_TITLES } from '../../core/model/outcome.ts';
import { act, type RunAction } from '../runs/actions.ts';
import type { RunRef } from '../runs/target.ts';

type StepLink = vscode.TerminalLink & { action: RunAction; run: RunRef };

const TITLES = { ...OFFER_TITLES, 'open-changes': 'Open Changes', 'open-report': 'Open Report' };

/** Makes links of the next steps that an ending names, such as `Donewhen: Open Report`, for that terminal's run. */
export function stepLinks(
  runIn: (terminal: vscode.Terminal) => RunRef | undefined,
): vscode.TerminalLinkProvider<StepLink> {
  return {
    provideTerminalLinks({ terminal, line }) {
      const run = runIn(terminal);
      return (Object.keys(TITLES) as (keyof typeof TITLES)[]).flatMap((action) => {
        const text = `Donewhen: ${TITLES[action]}`;
        const startIndex = line.indexOf(text);
        return run && startIndex >= 0
          ? [{ startIndex, length: text.length, tooltip: TITLES[action], action, run }]
          : [];
      });
    },
    handleTerminalLink: ({ action, run }) => void act(action, run),
  };
}
