import { Command } from 'commander';
import { description, version } from '../../package.json';
import { defineOtherVerbs } from './verbs/beyond.ts';
import { defineLoopVerbs } from './verbs/loops.ts';
import { defineRunningVerbs } from './verbs/running.ts';
import { defineRecordVerbs } from './verbs/runs.ts';
import { defineSteeringVerbs } from './verbs/steering.ts';

const AFTERWORD = `
Exit codes: 0 done, 1 stopped, 2 could not start, 3 blocked (needs a person),
70 internal fault, 130 cancelled. A [run] is an id or a loop's name; by default,
this folder's latest.`;

/** Every verb, with its arguments and options. Its code is a file in `commands/`, loaded only when it is used. */
export function createProgram(): Command {
  const program = new Command('donewhen')
    .description(description)
    .version(version)
    .addHelpText('after', AFTERWORD)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ subcommandTerm: (verb) => `${verb.name()} ${verb.usage().replace('[options]', '').trim()}` });

  defineRunningVerbs(program);
  defineLoopVerbs(program);
  defineRecordVerbs(program);
  defineSteeringVerbs(program);
  defineOtherVerbs(program);
  return program.commandsGroup('Help:').helpCommand('help [command]', "Show a command's options");
}
