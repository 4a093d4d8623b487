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
    summary: 'Pause a live run before its next turn',
    load: async () => (await import('../commands/steering.ts')).pause,
  },
  {
    usage: 'note <text> [run]',
    summary: 'Tell the agent something, from its next turn on',
    load: async () => (await import('../commands/steering.ts')).note,
  },
  {
    usage: 'continue [run]',
    summary: 'Resume a paused run, or start a new one where a run ended',
    load: async () => (await import('../commands/steering.ts')).resumeOrContinue,
    options: (verb) => {
      verb
        .option('--note <text>', 'something more for the agent to know or do')
        .addOption(new Option('--answer <text>', "the answer to the agent's question").conflicts('note'))
        .option('--replan', 'ask the agent for a different approach')
        .option('--permissions <level>', 'what the agent may run: project, least or full')
        .option('--allow [command]', 'allow this command; with none given, the programs that were denied')
        .option('--unbroken', 'let the tests that failed at the start go on failing')
        .option('--wait', 'first wait until the quota resets');
      addCapFlags(verb);
      addRunFlags(verb);
    },
  },
  {
    usage: 'accept [run]',
    summary: 'Approve changed tests or vetoed work, and check again',
    load: async () => (await import('../commands/steering.ts')).accept,
    options: addRunFlags,
  },
];
