import { type Command, Option } from 'commander';
import { defineVerb } from '../verb.ts';
import { collect, withAliases, withCapFlags, withRunFlags } from './options.ts';

export function defineRunningVerbs(program: Command): void {
  program.commandsGroup('Running:');
}
