import type { Command } from 'commander';
import { defineVerb } from '../verb.ts';

/** `goal`, `export` and `schedule`: the ways in and out of a loop file, and running one unattended. */
export function defineOtherVerbs(program: Command): void {
  program.commandsGroup('Sentences, exports and schedules:');

  defineVerb(
    program,
    'export <format> [loops...]',
    'Print a loop as a /goal sentence (goal), a Claude Code agent file (checker) or a workflow (github)',
    () => import('../commands/export.ts'),
  );
}
