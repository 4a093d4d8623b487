import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { addCapFlags, addRunFlags } from './options.ts';

export const STEERING_VERBS: Verb[] = [
  {
    usage: 'cancel [run]',
    summary: 'Cancel a live run, and wait until it has ended',
    load: async () => (await import('../commands/steering.ts')).cancel,
  },
  {
    usage: 'pause [run]',
    summary: 'Hold a live run before its next turn',
    load: async () => (await import('../commands/steering.ts')).pause,
  },
  {
    usage: 'note <text> [run]',
    summary: 'Tell the maker something in its next turn',
    load: async () => (await import('../commands/steering.ts')).note,
  },
  {
    usage: 'continue [run]',
    summary: 'Resume a paused run, or follow an ended one with a new run',
    load: async () => (await import('../commands/steering.ts')).resumeOrContinue,
    options: (verb) => {
      verb
        .option('--note <text>', 'something for the maker to know')
        .addOption(new Option('--answer <text>', "the answer to the maker's question").conflicts('note'))
        .option('--replan', 'ask the maker for a different approach')
        .option('--permissions <level>', 'what the maker may do: project, least or full')
        .option('--allow [command]', 'allow this command, or else the programs that were denied')
        .option('--unbroken', 'let the tests that failed at the start go on failing')
        .option('--wait', 'first wait until the quota resets');
      addCapFlags(verb);
      addRunFlags(verb);
    },
  },
  {
    usage: 'accept [run]',
    summary: 'Accept the work that blocked a run, and check it again',
    load: async () => (await import('../commands/steering.ts')).accept,
    options: addRunFlags,
  },
];
