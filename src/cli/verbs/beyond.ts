import type { Verb } from '../verb.ts';
import { addCapFlags, addMakerFlags, addRunFlags } from './options.ts';

/** The ways in and out of a loop file, and running one unattended. */
export const OTHER_VERBS: Verb[] = [
  {
    usage: 'goal <sentence...>',
    summary: 'Turn a sentence into a loop, and print it as YAML',
    load: async () => (await import('../commands/run.ts')).goal,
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
    load: async () => (await import('../commands/loops.ts')).exportTo,
    options: (verb) =>
      verb.option('--verify', 'with github: a workflow that proves each pull request, with no secrets'),
  },
  {
    usage: 'hook',
    summary: 'Show whether Donewhen checks your own agent conversations in this folder',
    load: async () => (await import('../commands/hook.ts')).hookStatus,
    verbs: [
      {
        usage: 'enable [loop]',
        summary: "Check an agent's changes here whenever it stops, and send it back if they fail",
        load: async () => (await import('../commands/hook.ts')).enableHook,
        options: (verb) =>
          verb.option(
            '--agent <name>',
            'claude, codex, gemini, copilot, vscode or cursor (default: all that are installed)',
          ),
      },
      {
        usage: 'disable',
        summary: "Stop checking, and remove the hook from the agents' settings",
        load: async () => (await import('../commands/hook.ts')).disableHook,
        options: (verb) => verb.option('--agent <name>', 'only for this agent'),
      },
    ],
  },
  {
    usage: 'schedule',
    summary: "Keep running, and start this folder's scheduled loops when they are due",
    load: async () => (await import('../commands/fire-schedules.ts')).schedule,
    options: (verb) =>
      verb
        .option('--once', 'start the loops that are due, and exit when they end')
        .option('--json', 'print one object for each firing, or the list as an array'),
    verbs: [
      {
        usage: 'enable <loop>',
        summary: "Turn on a loop's schedule on this machine, until the loop changes",
        load: async () => (await import('../commands/schedule.ts')).enable,
      },
      {
        usage: 'disable <loop>',
        summary: "Turn off a loop's schedule",
        load: async () => (await import('../commands/schedule.ts')).disable,
      },
      {
        usage: 'list',
        summary: "Show each schedule's status, next time and spend today",
        load: async () => (await import('../commands/schedule.ts')).listSchedules,
      },
    ],
  },
];
