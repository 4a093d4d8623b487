import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';

/** Hiding a command does not stop it being called, so whatever runs or writes asks here first. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Refusal('untrusted', 'Donewhen runs nothing in Restricted Mode. Trust this workspace to run its loops.');
}
