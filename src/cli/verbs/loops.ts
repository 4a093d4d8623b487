import type { Command } from 'commander';
import { defineVerb } from '../verb.ts';

export function defineLoopVerbs(program: Command): void {
  program.commandsGroup('Loops:');

  defineVerb(
    program,
    'init [name]',
    'Write a loop file from what the project has',
    () => import('../commands/init.ts'),
  );

  defineVerb(
    program,
    'list',
    "List this folder's loops and your personal ones",
    () => import('../commands/list.ts'),
  ).option('--json', 'print them as an array');

  defineVerb(
    program,
    'validate [loops...]',
    'Find errors and weak conditions in loop files',
    () => import('../commands/validate.ts'),
  ).option('--json', 'print the problems as an array');

  defineVerb(
    program,
    'doctor',
    'Say whether everything that a run needs is here',
    () => import('../commands/doctor.ts'),
  ).option('--json', 'print the findings as one object');

  defineVerb(
    program,
    'brake-test [loop]',
    "Show each of a loop's caps stop a maker that never finishes",
    () => import('../commands/brake-test.ts'),
  ).option('--agent [name]', "use a real agent, by default the loop's own, under a small ceiling");
}
