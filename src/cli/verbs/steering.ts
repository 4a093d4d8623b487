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
}
