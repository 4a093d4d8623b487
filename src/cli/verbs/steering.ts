import { type Command, Option } from 'commander';
import { defineVerb } from '../verb.ts';
import { withCapFlags, withRunFlags } from './options.ts';

export function defineSteeringVerbs(program: Command): void {
  program.commandsGroup('Steering:');

  defineVerb(
    program,
    'cancel [run]',
    'Cancel a live run, and wait until it has ended',
    () => import('../commands/cancel.ts'),
  );

  defineVerb(program, 'pause [run]', 'Hold a live run before its next turn', () => import('../commands/pause.ts'));

  defineVerb(
    program,
    'note <text> [run]',
    'Tell the maker something in its next turn',
    () => import('../commands/note.ts'),
  );

  const proceed = defineVerb(
    program,
    'continue [run]',
    'Resume a paused run, or follow an ended one with a new run',
    () => import('../commands/continue.ts'),
  )
    .option('--note <text>', 'something for the maker to know')
    .addOption(new Option('--answer <text>', "the answer to the maker's question").conflicts('note'))
    .option('--replan', 'ask the maker for a different approach')
    .option('--allow [command]', 'allow this command, or else those that were denied')
    .option('--wait', 'first wait until the quota resets');
  withRunFlags(withCapFlags(proceed));

  withRunFlags(
    defineVerb(
      program,
      'accept [run]',
      'Accept the work that blocked a run, and check it again',
      () => import('../commands/accept.ts'),
    ),
  );
}
