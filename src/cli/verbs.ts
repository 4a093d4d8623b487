import { Command } from 'commander';
import { description, version } from '../../package.json';
import { defineOtherVerbs } from './verbs/beyond.ts';

/** Every verb, with its arguments and options. Its code is a file in `commands/`, loaded only when it is used. */
export function createProgram(): Command {
  const program = new Command('donewhen')
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  defineOtherVerbs(program);
  return program;
}
