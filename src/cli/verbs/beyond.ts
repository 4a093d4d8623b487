import type { Verb } from '../verb.ts';
import { addCapFlags, addMakerFlags, addRunFlags } from './options.ts';

/** The ways in and out of a loop file, and running one unattended. */
export const OTHER_VERBS: Verb[] = [
  {
    usage: 'goal <sentence...>',
    summary: 'Turn a sentence into a loop, and print it as YAML',
    load: () => import('../commands/goal.ts'),
    options: (verb) => {
      verb.option('--save <name>', 'keep it as .donewhen/NAME.yaml').option('--run', 'run it, after showing it');
      addMakerFlags(verb);
      addCapFlags(verb);
      addRunFlags(verb, "print the loop as JSON; with --run, the run's events");
    },
  },
  {
    usage: 'export <format> [loops...]',
    summary: 'Print a loop as a /goal sentence (goal), a Claude Code agent file (checker) or a workflow (github)',
    load: () => import('../commands/export.ts'),
  },
  {
    usage: 'schedule',
    summary: "Fire this folder's enabled schedules, until it is stopped",
    load: () => import('../commands/schedule.ts'),
    options: (verb) =>
      verb
        .option('--once', 'fire what is due, and exit')
        .option('--json', 'print one object for each firing, or the list as an array'),
    verbs: [
      {
        usage: 'enable <loop>',
        summary: 'Let a loop, as it is now, fire on this machine',
        load: () => import('../commands/schedule-enable.ts'),
      },
      {
        usage: 'disable <loop>',
        summary: 'Stop a loop from firing',
        load: () => import('../commands/schedule-disable.ts'),
      },
      {
        usage: 'list',
        summary: "Show each schedule's status, next firing and spend today",
        load: () => import('../commands/schedule-list.ts'),
      },
    ],
  },
];
