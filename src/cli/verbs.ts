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
  'Runs:': RECORD_VERBS,
  'Steering:': STEERING_VERBS,
  'Sentences, exports and schedules:': OTHER_VERBS,
};

const AFTERWORD = `
Exit codes: 0 done, 1 stopped, 2 could not start, 3 blocked (needs a person),
70 internal fault, 130 cancelled. A [run] is an id or a loop's name; by default,
this folder's latest.`;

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
