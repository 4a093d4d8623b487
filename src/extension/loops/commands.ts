import * as vscode from 'vscode';
import { commandCondition, nameConditions, subjectOf } from '../../core/config/defaults.ts';
import { newLoopNameMistake, saveLoop } from '../../core/config/files.ts';
import { printLoop } from '../../core/config/print.ts';
import { proposeConditions, starterLoop } from '../../core/config/propose.ts';
import type { Condition, Loop } from '../../core/config/schema.ts';
import { parseGoalSentence } from '../../core/features/sentences/sentence.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { registerCommand } from '../commands/register.ts';
import { callCli } from '../runner/command-line.ts';
import { plain } from '../text/plain.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { pickLoop } from './target.ts';

const FORMS = [
  { label: 'Goal sentence', description: "for Claude Code's /goal", form: 'goal', language: 'plaintext' },
  { label: 'Checker', description: 'an agent file for .claude/agents/', form: 'checker', language: 'markdown' },
  { label: 'GitHub workflow', description: 'a scheduled job for .github/workflows/', form: 'github', language: 'yaml' },
];

/** The commands that write loop files. */
export function registerAuthoring(): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('newLoop', newLoop),
    registerCommand('newLoopFromGoal', newLoopFromGoal),
    registerCommand('exportLoop', exportLoop),
  );
}

/** A loop file from the conditions that the project has the means to check. */
async function newLoop(): Promise<void> {
  const folder = await pickFolder();
  const done = folder && (await askConditions(folder));
  if (!done) return;
  const goal = await vscode.window.showInputBox({
    title: 'New Loop',
    prompt: 'What should the agent do? If you leave this empty, its goal is to make the conditions hold.',
    placeHolder: 'Fix the login flow',
    ignoreFocusOut: true,
  });
  if (goal !== undefined) await saveAndOpen(folder, { ...starterLoop('fix', done), goal: goal.trim() || null });
}

/** A loop file from a sentence. It is opened to be read, and runs only when the person then says so. */
async function newLoopFromGoal(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const sentence = await vscode.window.showInputBox({
    title: 'New Loop from a Goal Sentence',
    prompt: 'Say what must be true, and when to stop.',
    placeHolder: 'npm test exits 0 AND lint is clean, or stop after 4 turns',
    validateInput: (typed) => (typed.trim() ? mistakeIn(typed, folder) : undefined),
    ignoreFocusOut: true,
  });
  const file = sentence?.trim() && (await saveAndOpen(folder, parseGoalSentence(sentence, folder)));
  if (!file) return;
  vscode.window
    .showInformationMessage('This is the loop that your sentence describes.', 'Run Loop')
    .then((agreed) => agreed && vscode.commands.executeCommand('donewhen.runLoop', file));
}

async function askConditions(folder: string): Promise<Condition[] | undefined> {
  const items = proposeConditions(folder).map(({ title, condition, recommended }) => ({
    label: title,
    description: plain(subjectOf(condition)),
    picked: recommended,
    condition,
  }));
  const options = { title: 'New Loop', ignoreFocusOut: true };
  const placeHolder = 'What must hold for the work to be done?';
  const picked =
    items.length > 0 ? await vscode.window.showQuickPick(items, { ...options, placeHolder, canPickMany: true }) : [];
  if (picked?.length !== 0) return picked?.map(({ condition }) => condition);

  const prompt = 'Which command exits 0 when the work is done?';
  const command = (await vscode.window.showInputBox({ ...options, prompt }))?.trim();
  return command ? nameConditions([commandCondition(command)]) : undefined;
}

async function saveAndOpen(folder: string, loop: Loop): Promise<vscode.Uri | undefined> {
  const name = await vscode.window.showInputBox({
    title: 'New Loop',
    prompt: 'A name for the loop and its file.',
    value: newLoopNameMistake(folder, loop.name) ? '' : loop.name,
    validateInput: (typed) => plain(newLoopNameMistake(folder, typed) ?? ''),
    ignoreFocusOut: true,
  });
  if (!name) return undefined;
  const places = [
    { label: '$(folder) This project', description: 'in .donewhen/, to be committed', personal: false },
    { label: '$(account) Personal', description: 'shown in every workspace', personal: true },
  ];
  const place = await vscode.window.showQuickPick(places, { title: 'New Loop', placeHolder: 'Where is it kept?' });
  if (!place) return undefined;

  const file = vscode.Uri.file(saveLoop(folder, name, printLoop(loop), place.personal));
  await vscode.commands.executeCommand('donewhen.refresh');
  await vscode.window.showTextDocument(file, { preview: false });
  return file;
}

function mistakeIn(sentence: string, folder: string): string | undefined {
  try {
    parseGoalSentence(sentence, folder);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return plain(error.message);
    throw error;
  }
}

/** Opens a loop in another form, unsaved, so that the person chooses where it goes. */
async function exportLoop(given?: unknown): Promise<void> {
  requireTrust();
  const loop = await pickLoop(given, 'Export which loop?');
  const picked = loop && (await vscode.window.showQuickPick(FORMS, { title: 'Export Loop', placeHolder: 'As what?' }));
  if (!picked) return;
  await vscode.workspace.save(vscode.Uri.file(loop.file));
  const content = await callCli(['export', picked.form, loop.file], loop.folder);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: picked.language }));
}
