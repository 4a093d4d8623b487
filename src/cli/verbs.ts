import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addVerb } from './verb.ts';
import { OTHER_VERBS } from './verbs/beyond.ts';
import { LOOP_VERBS } from './verbs/loops.ts';
import { RUNNING_VERBS } from './verbs/running.ts';
import { RECORD_VERBS } from './verbs/runs.ts';
import { STEERING_VERBS } from './verbs/steering.ts';

const GROUPS = {
  'Running:': RUNNING_VERBS,
  'Loops:': LOOP_VERBS,
  'Results:': RECORD_VERBS,
  'Steering:': STEERING_VERBS,
  'Sentences, exports, hooks and schedules:': OTHER_VERBS,
};

const AFTERWORD = `
A [loop] is a file in .donewhen/ with a goal, conditions and caps. Without one,
the project's tests are the condition. A [run] is a run's id or a loop's name;
by default, this folder's latest run. The maker is the agent that edits files,
and the checker is a second model that reviews its work.

Exit codes: 0 done, 1 stopped, 2 could not start, 3 blocked (needs a person),
70 internal fault, 130 cancelled.`;

export function createProgram(): Command {
  const program = new Command('donewhen')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', AFTERWORD)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ subcommandTerm: (verb) => `${verb.name()} ${verb.usage().replace('[options]', '').trim()}` });

  for (const [title, verbs] of Object.entries(GROUPS)) {
    program.commandsGroup(title);
    for (const verb of verbs) addVerb(program, verb);
  }
  return program.commandsGroup('Help:').helpCommand('help [command]', "Show a command's options");
}
