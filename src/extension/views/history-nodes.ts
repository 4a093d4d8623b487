import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { type Stint, stintFigures, stintsOf, stintTitle } from '../../core/model/attempts.ts';
import type { FileChange } from '../../core/model/changes.ts';
import { blockingFinding } from '../../core/model/check.ts';
import type { Item } from '../../core/model/events.ts';
import { formatSpend } from '../../core/model/format.ts';
import { openedPullRequests } from '../../core/model/pull-request.ts';
import {
  canRestore,
  describeCheck,
  describeLines,
  hasAttemptEnded,
  isAcceptedTurn,
  stintStatus,
} from '../../core/model/report.ts';
import type { RunState, Turn } from '../../core/model/state.ts';
import { makersTurns } from '../../core/model/state.ts';
import { commandFor } from '../runs/actions.ts';
import { ICONS } from '../runs/labels.ts';
import type { RunPart } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { branch, contextOf, type TreeNode } from './node.ts';
import { pullRequestNode } from './pull-request-node.ts';

/** As the commands that open or restore changes take it. */
type PartNode = TreeNode & Partial<RunPart>;

const ITEM_ICONS: Record<Item['status'], vscode.ThemeIcon> = {
  open: ICONS.unknown,
  accepted: ICONS.good,
  parked: ICONS.dropped,
};

const MAKER_ICONS = { working: ICONS.running, good: ICONS.good, dropped: ICONS.dropped };

/** What is inside a run: its checklist, and its turns with their files, by maker if there were several. */
export function partsOfRun(state: RunState): PartNode[] {
  const stints = stintsOf(state);
  return [
    ...openedPullRequests(state).map((pull) => pullRequestNode(state.info.runId, pull)),
    ...(state.items.length > 0 ? [checklistNode(state)] : []),
    ...(stints.length > 0
      ? stints.map((stint, index) => makerNode(state, stint, index))
      : makersTurns(state).map((turn) => turnNode(state, turn))),
  ];
}

function makerNode(state: RunState, stint: Stint, index: number): PartNode {
  const { text, tone } = stintStatus(state, stint);
  return branch(
    stint.turns.map((turn) => turnNode(state, turn)),
    {
      id: `${state.info.runId}/maker-${index}`,
      label: plain(stintTitle(stint)),
      // The cost comes first, since a narrow view cuts off the end.
      description: plain(stint.spend.costUsd === null ? text : `${formatSpend(stint.spend)} · ${text}`),
      tooltip: plain(`${stintTitle(stint)} · ${stintFigures(stint)} · ${text}`),
      iconPath: MAKER_ICONS[tone],
    },
  );
}

function checklistNode({ items, info }: RunState): PartNode {
  const accepted = items.filter(({ status }) => status === 'accepted').length;
  const children = items.map(({ title, status, detail }) => ({
    item: {
      label: plain(title),
      description: status === 'parked' ? 'parked' : undefined,
      tooltip: plain(detail ? `${title}: ${detail}` : title),
      iconPath: ITEM_ICONS[status],
    },
  }));
  return branch(children, {
    id: `${info.runId}/items`,
    label: 'Checklist',
    description: `${accepted} of ${items.length} accepted`,
    iconPath: new vscode.ThemeIcon('tasklist'),
  });
}

function turnNode(state: RunState, turn: Turn): PartNode {
  const { root, runId } = state.info;
  const place = { root, runId, turn: turn.number };
  const { files = [], count = 0 } = turn.maker?.changes ?? {};
  const isWorking = !hasAttemptEnded(state, turn) && !turn.outcome && !turn.unused;
  const isAccepted = isAcceptedTurn(state, turn);
  const children = [
    ...files.map((file) => fileNode(place, file)),
    ...(count > files.length
      ? [{ item: { label: `and ${count - files.length} more`, command: commandFor('open-changes', place) } }]
      : []),
  ];
  const item = state.items.find(({ id }) => id === turn.item)?.title;
  const facts = [
    turn.spend.costUsd !== null && formatSpend(turn.spend),
    isAccepted ? 'accepted' : found(turn, isWorking),
    item && plain(item),
  ];
  const said = turn.maker?.message && `The maker said: ${plain(turn.maker.message, 300)}`;
  return {
    ...place,
    ...branch(children, {
      id: `${runId}/${turn.number}`,
      label: `Turn ${turn.number}`,
      description: facts.filter(Boolean).join(' · '),
      tooltip: [said, turn.outcome && `The check found: ${plain(turn.outcome.summary)}`].filter(Boolean).join('\n'),
      iconPath: isWorking ? ICONS.running : isAccepted ? ICONS.good : turnIcon(turn),
      contextValue: turn.maker && contextOf('turn', canRestore(state) && 'restorable'),
    }),
  };
}

function found({ check }: Turn, isWorking: boolean): string {
  if (!check) return isWorking ? 'working' : 'not checked';
  if (check.holds) return 'holds';
  return blockingFinding(check) ? 'pass not accepted' : plain(describeCheck(check), 60);
}

function turnIcon({ check, outcome }: Turn): vscode.ThemeIcon {
  if (!check) return ICONS.dropped;
  if (check.holds) return ICONS.good;
  if (blockingFinding(check)) return ICONS.attention;
  return outcome?.progress === 'better' ? new vscode.ThemeIcon('arrow-circle-up') : ICONS.bad;
}

function fileNode(place: RunPart, file: FileChange): PartNode {
  const { path, status, from } = file;
  const size = describeLines(file);
  const folder = dirname(path) === '.' ? '' : dirname(path);
  return {
    item: {
      label: plain(basename(path)),
      description: plain([folder, status === 'modified' ? '' : status, size].filter(Boolean).join(' · ')),
      tooltip: plain(from ? `${from} → ${path}` : path),
      // For the file's icon alone: with another scheme, today's decorations are not drawn on an old change.
      resourceUri: vscode.Uri.file(join(place.root, path)).with({ scheme: 'donewhen-history' }),
      iconPath: vscode.ThemeIcon.File,
      command: commandFor('open-changes', { ...place, path }),
    },
  };
}
