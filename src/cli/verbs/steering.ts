import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { addCapFlags, addRunFlags } from './options.ts';

export const STEERING_VERBS: Verb[] = [
  {
    usage: 'cancel [run]',
    summary: 'Cancel a live run, and wait until it has ended',
    load: () => import('../commands/cancel.ts'),
  },
  {
    usage: 'pause [run]',
    summary: 'Hold a live run before its next turn',
    load: () => import('../commands/pause.ts'),
  },
  {
    usage: 'note <text> [run]',
    summary: 'Tell the maker something in its next turn',
    load: () => import('../commands/note.ts'),
  },
  {
    usage: 'continue [run]',
    summary: 'Resume a paused run, or follow an ended one with a new run',
    load: () => import('../commands/continue.ts'),
    options: (verb) => {
      verb
        .option('--note <text>', 'something for the maker to know')
        .addOption(new Option('--answer <text>', "the answer to the maker's question").conflicts('note'))
        .option('--replan', 'ask the maker for a different approach')
        .option('--allow [command]', 'allow this command, or else those that were denied')
        .option('--wait', 'first wait until the quota resets');
      addCapFlags(verb);
      addRunFlags(verb);
    },
  },
  {
    usage: 'accept [run]',
    summary: 'Accept the work that blocked a run, and check it again',
    load: () => import('../commands/accept.ts'),
    options: addRunFlags,
  },
];
