import type { Command } from 'commander';

/** `goal`, `export` and `schedule`: the ways in and out of a loop file, and running one unattended. */
export function defineOtherVerbs(program: Command): void {
  program.commandsGroup('Sentences, exports and schedules:');
}
