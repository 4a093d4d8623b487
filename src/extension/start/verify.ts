import * as vscode from 'vscode';
import { listLoops } from '../../core/config/files.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { pathInRoot } from '../../core/process/paths.ts';
import { detectTestCommand } from '../../core/project/detect.ts';
import type { Launcher } from '../runner/launcher.ts';
import { plain } from '../text/plain.ts';
import { pickFolder, workspaceFolders } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { chosenTestCommand } from './until-tests-pass.ts';

const TITLE = 'Verify Changes';

/** From the Source Control title bar, `given` is the repository whose button was pressed. */
export async function verifyChanges(launcher: Launcher, memory: vscode.Memento, given?: unknown): Promise<void> {
  requireTrust();
  const folder = folderOfRepository(given) ?? (await pickFolder(given));
  if (!folder) return;
  const args = await askWhatMustHold(folder, TITLE, memory);
  if (!args) return;
  try {
    await launcher.launch(['verify', ...args], folder);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'no-default-base')) throw error;
    const base = await ask(TITLE, 'No default branch was found. Type the branch, tag or commit to compare with.');
    if (base) await launcher.launch(['verify', ...args, `--base=${base}`], folder);
  }
}

/** The repository's top, unless the workspace has only a part of the repository open. */
function folderOfRepository(given: unknown): string | undefined {
  const top = (given as Partial<vscode.SourceControl> | undefined)?.rootUri?.fsPath;
  if (!top) return undefined;
  const inside = workspaceFolders().filter((folder) => pathInRoot(top, folder) !== undefined);
  if (inside.length === 0 || inside.includes(top)) return top;
  return inside.length === 1 ? inside[0] : undefined;
}

/** As arguments of `verify` or `run`. A project with tests and no loop is asked nothing. */
export async function askWhatMustHold(
  folder: string,
  title: string,
  memory: vscode.Memento,
): Promise<string[] | undefined> {
  const chosenTests = chosenTestCommand(memory, folder);
  const tests = chosenTests ?? detectTestCommand(folder);
  const loops = listLoops(folder).map(({ name, file }) => ({ label: plain(name), description: 'loop', args: [file] }));
  const own = tests
    ? { label: "The project's tests", description: plain(tests), args: chosenTests ? [`--test-command=${tests}`] : [] }
    : { label: 'A command', description: 'no tests were found', args: undefined };
  const options = { title, placeHolder: 'What must hold?' };
  const chosen = loops.length === 0 ? own : await vscode.window.showQuickPick([own, ...loops], options);
  if (!chosen || chosen.args) return chosen?.args;
  const command = await ask(title, 'No tests were found in this folder. Type a command that must pass.');
  return command ? [`--until=${command}`] : undefined;
}

async function ask(title: string, prompt: string): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true }))?.trim();
}
