import * as vscode from 'vscode';
import { plural } from '../../core/model/format.ts';
import { statusLine } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';
import { act, type RunAction } from '../runs/actions.ts';
import { plain } from '../text/plain.ts';

type Choice = vscode.QuickPickItem & { choose?: () => unknown };

/** What can be done about the live runs. Cancel comes first, so that a click and Enter stop the spending. */
export async function showRunMenu(live: RunState[]): Promise<void> {
  const cancelAll = {
    label: '$(debug-stop) Cancel All',
    choose: () => Promise.all(live.map((run) => act('cancel', run.info))),
  };
  const choices: Choice[] =
    live.length === 1
      ? live.flatMap(choicesFor)
      : [cancelAll, ...live.flatMap((run) => [heading(run), ...choicesFor(run)])];
  const placeHolder = `${plural(live.length, 'loop')} running`;
  await (await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true }))?.choose?.();
}

function heading(run: RunState): Choice {
  return { label: statusLine(run), kind: vscode.QuickPickItemKind.Separator };
}

function choicesFor(run: RunState): Choice[] {
  const choice = (label: string, action: RunAction) => ({
    label,
    description: plain(run.info.loop),
    choose: () => act(action, run.info),
  });
  return [
    choice('$(debug-stop) Cancel', 'cancel'),
    run.wait?.why === 'pause' ? choice('$(debug-continue) Resume', 'resume') : choice('$(debug-pause) Pause', 'pause'),
    choice('$(comment) Send Note', 'note'),
    choice('$(terminal) Show Terminal', 'show-terminal'),
    choice('$(preview) Open Report', 'open-report'),
  ];
}
