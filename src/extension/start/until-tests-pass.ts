import * as vscode from 'vscode';
import { parseText } from '../../core/config/values/words.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import { detectTestCommand } from '../../core/project/detect.ts';
import { readRun } from '../../core/store/journal.ts';
import { runFolder } from '../../core/store/paths.ts';
import { defaultAgent, pickAgent, surveyAgents } from '../agents/agents.ts';
import type { Launcher } from '../runner/launcher.ts';
import type { RunRef } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { CAP_FIELDS, type CapChoices, capChoices, capFlags, confirm, type Field, textField } from './confirmation.ts';

type Choices = CapChoices & { command: string; agent: string; goal: string };

interface Remembered {
  choices: Partial<Choices>;
  /** The run that they last started. */
  run?: RunRef;
}

/** What is asked even though the folder's choices are known. */
export type Question = 'goal' | 'choices';

const COMMAND = textField('command', 'Test command', 'beaker', 'The command that must pass.', parseText);
const GOAL = {
  ...textField(
    'goal',
    'Goal',
    'target',
    'What you want: a fix, a feature, a refactor or an upgrade. It is done when the goal is confirmed and no test has broken.',
  ),
  empty: 'make the tests pass',
};

/** A loop with no file, in the folder that is `given` or picked. It is confirmed once for each folder. */
export async function runUntilTestsPass(
  launcher: Launcher,
  memory: vscode.Memento,
  ask?: Question,
  given?: unknown,
  test?: string,
): Promise<void> {
  requireTrust();
  const folder = await pickFolder(given);
  if (!folder) return;
  const key = keyFor(folder);
  const remembered = memory.get<Remembered>(key);
  // A goal is for one run, but is not lost if that run could not start.
  const unused = remembered && !worked(remembered) ? (remembered.choices.goal ?? '') : '';
  const typed = ask === 'goal' ? (await GOAL.edit(unused))?.trim() : unused;
  if (typed === undefined) return;
  if (typed && !(remembered && worked(remembered)))
    await memory.update(key, { choices: { ...remembered?.choices, goal: typed } });

  await vscode.workspace.saveAll(false);
  const choices =
    remembered && worked(remembered) && ask !== 'choices'
      ? { ...(remembered.choices as Choices), goal: typed }
      : await askChoices(folder, { ...remembered?.choices, goal: typed }, test);
  if (!choices) return;
  const remember = (run?: RunRef) => memory.update(key, { choices, run } satisfies Remembered);
  await remember();

  const { command, agent, goal } = choices;
  const flags = [
    `--test-command=${command}`,
    `--agent=${agent}`,
    ...(goal ? [`--goal=${goal}`] : []),
    ...(test ? [`--test=${test}`] : []),
    ...capFlags(choices),
  ];
  await remember(await launcher.launch(['run', ...flags], folder));
}

/** The test command that the person has chosen for this folder in place of the detected one. */
export function chosenTestCommand(memory: vscode.Memento, folder: string): string | undefined {
  const command = memory.get<Remembered>(keyFor(folder))?.choices.command;
  return command === detectTestCommand(folder) ? undefined : command;
}

function keyFor(folder: string): string {
  return `untilTestsPass:${folder}`;
}

/** A command or an agent that could not run is shown again, so that it can be put right. */
function worked({ run }: Remembered): boolean {
  const reason = run && readRun(runFolder(run.root, run.runId))?.ending?.reason;
  return run !== undefined && reason !== 'check-error' && reason !== 'agent-error';
}

async function withoutTests(): Promise<string | undefined> {
  const ways = [
    {
      label: '$(beaker) Type the Test Command',
      detail: 'Use this if your tests were not found, or if the agent should write the first ones.',
    },
    {
      label: '$(add) New Loop',
      detail: 'Choose other conditions, such as a build, a linter or a file.',
      command: 'donewhen.newLoop',
    },
    { label: '$(play) Run the Sample', detail: 'See a run on a small project first.', command: 'donewhen.runSample' },
  ];
  const way = await vscode.window.showQuickPick(ways, {
    title: 'No tests were found in this folder',
    ignoreFocusOut: true,
  });
  if (way?.command) await vscode.commands.executeCommand(way.command);
  return way && !way.command ? (await COMMAND.edit(''))?.trim() : undefined;
}

async function askChoices(folder: string, earlier: Partial<Choices>, test?: string): Promise<Choices | undefined> {
  const agents = await surveyAgents(folder);
  const agent = defaultAgent(agents, earlier.agent);
  const command = earlier.command ?? detectTestCommand(folder) ?? (await withoutTests());
  if (!command) return undefined;

  const agentField: Field<'agent'> = { key: 'agent', label: 'Agent', icon: 'hubot', edit: () => pickAgent(agents) };
  const title = test ? `Loop Until "${plain(test, 60)}" Passes` : 'Run Loop Until Tests Pass';
  const goalField = test ? { ...GOAL, empty: 'make this test pass' } : GOAL;
  return confirm<keyof Choices>({ title, action: 'Run' }, [COMMAND, agentField, goalField, ...CAP_FIELDS], {
    ...capChoices(DEFAULT_CAPS),
    goal: '',
    ...earlier,
    command,
    agent,
  });
}
