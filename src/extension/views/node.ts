import * as vscode from 'vscode';

/** A row of a tree. The commands in its menu are given the whole node, so it also carries what they act on. */
export interface TreeNode {
  item: vscode.TreeItem;
  children?(): TreeNode[];
}

/** A row that can be expanded, if it has anything in it. */
export function branch(children: TreeNode[], item: vscode.TreeItem, { expanded = false } = {}): TreeNode {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const collapsibleState = children.length === 0 ? None : expanded ? Expanded : Collapsed;
  return { item: { ...item, collapsibleState }, children: () => children };
}

/** The words that the menus in package.json look for. */
export function contextOf(...words: (string | false | null | undefined)[]): string {
  return words.flatMap((word) => (word ? [`donewhen-${word}`] : [])).join(' ');
}

/** Those of a row that stands for a live run. */
export function liveContext(isPaused: boolean): string[] {
  return ['live', isPaused ? 'paused' : 'pausable'];
}
