import * as vscode from 'vscode';
import { showFailure } from './failure.ts';

/** Registers `donewhen.<name>`. Whatever it throws is shown to the person. */
export function registerCommand<Args extends unknown[]>(
  name: string,
  action: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`donewhen.${name}`, async (...args: Args) => {
    try {
      return await action(...args);
    } catch (error) {
      showFailure(error);
      return undefined;
    }
  });
}
