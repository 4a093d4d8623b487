import * as vscode from 'vscode';
import { CHECK_WORDS, type PullRequest, type RemoteCheck, summarizePull } from '../../core/model/pull-request.ts';
import { ICONS } from '../runs/labels.ts';
import { plain } from '../text/plain.ts';
import { branch, type TreeNode } from './node.ts';

const CHECK_ICONS: Record<RemoteCheck['status'], vscode.ThemeIcon> = {
  pending: new vscode.ThemeIcon('watch'),
  passed: ICONS.good,
  failed: ICONS.bad,
  old: ICONS.attention,
  skipped: ICONS.dropped,
  halted: ICONS.attention,
};

/** A run's pull request, with a link to it and its checks. */
export function pullRequestNode(runId: string, pull: PullRequest): TreeNode {
  const { number, url = '', status, checks } = pull;
  const command = { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.parse(url)] };
  const link = {
    label: 'Open on GitHub',
    tooltip: plain(url),
    iconPath: new vscode.ThemeIcon('link-external'),
    command,
  };
  const rows = checks.map((check) => ({
    label: plain(check.name),
    description: CHECK_WORDS[check.status],
    iconPath: CHECK_ICONS[check.status],
  }));
  return branch(
    [...(/^https?:/.test(url) ? [link] : []), ...rows].map((item) => ({ item })),
    {
      id: `${runId}/pull/${number}`,
      label: `Pull request ${number}`,
      description: summarizePull(pull),
      iconPath: new vscode.ThemeIcon(status === 'merged' ? 'git-merge' : 'git-pull-request'),
    },
  );
}
