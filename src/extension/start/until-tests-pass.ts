import * as vscode from 'vscode';
import { detectTestCommand } from '../../core/loop/detect.ts';
import { parseText } from '../../core/loop/values/words.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import { readRun } from '../../core/store/journal.ts';
import { runFolder } from '../../core/store/paths.ts';
import { defaultAgent, pickAgent, surveyAgents } from '../agents/agents.ts';
import type { Launcher } from '../runner/launcher.ts';
import type { RunRef } from '../runs/target.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { CAP_FIELDS, type CapChoices, capChoices, capFlags, confirm, type Field, textField } from './confirmation.ts';

type Choices = CapChoices & { command: string; agent: string; goal: string };

interface Remembered {
  choices: Choices;
  /** The run that they last started. */
  run?: RunRef;
}

const COMMAND = textField('command', 'Test command', 'beaker', 'The command that must pass.', parseText);
const GOAL = {
  ...textField('goal', 'Goal', 'target', 'What the maker is asked to do, for this run only.'),
  empty: 'make the tests pass',
};

/** A loop with no file. It is confirmed once for a folder; after that, `review` is the way to change it. */
export async function runUntilTestsPass(launcher: Launcher, memory: vscode.Memento, review: boolean): Promise<void> {
  requireTrust();
  const folder = await pickFolder();
  if (!folder) return;
  await vscode.workspace.saveAll(false);

  const key = `untilTestsPass:${folder}`;
  const remembered = memory.get<Remembered>(key);
  const detected = detectTestCommand(folder);
  const choices =
    remembered && worked(remembered) && !review
      ? remembered.choices
      : await askChoices(folder, detected, remembered?.choices);
  if (!choices) return;
  const remember = (run?: RunRef) =>
    memory.update(key, { choices: { ...choices, goal: '' }, run } satisfies Remembered);
  await remember();

  const { command, agent, goal } = choices;
  // Left unsaid, the detected command becomes a regression test where a goal is given and the suite is green.
  const until = command === detected ? [] : [`--until=${command}`];
  const flags = [...until, `--agent=${agent}`, ...(goal ? [`--goal=${goal}`] : []), ...capFlags(choices)];
  await remember(await launcher.launch(['run', ...flags], folder));
}

/** A command or an agent that could not run is shown again, so that it can be put right. */
function worked({ run }: Remembered): boolean {
  const reason = run && readRun(runFolder(run.root, run.runId))?.ending?.reason;
  return run !== undefined && reason !== 'check-error' && reason !== 'agent-error';
}

async function askChoices(folder: string, detected: string | null, earlier?: Choices): Promise<Choices | undefined> {
  const agents = await surveyAgents(folder);
  const agent = defaultAgent(agents, earlier?.agent);
  const command = earlier?.command ?? detected ?? (await COMMAND.edit(''))?.trim();
  if (!command) return undefined;

  const agentField: Field<'agent'> = { key: 'agent', label: 'Agent', icon: 'hubot', edit: () => pickAgent(agents) };
  return confirm<keyof Choices>(
    { title: 'Run Loop Until Tests Pass', action: 'Run' },
    [COMMAND, agentField, GOAL, ...CAP_FIELDS],
    { ...capChoices(DEFAULT_CAPS), ...earlier, command, agent, goal: '' },
  );
}
