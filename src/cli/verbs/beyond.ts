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
    summary: 'Say whether your own conversations with agents in this folder are held to the proof',
    load: async () => (await import('../commands/hook.ts')).hookStatus,
    verbs: [
      {
        usage: 'enable [loop]',
        summary: 'Verify what an agent changes here whenever it stops, and send it back with what fails',
        load: async () => (await import('../commands/hook.ts')).enableHook,
        options: (verb) =>
          verb.option(
            '--agent <name>',
            'claude, codex, gemini, copilot, vscode or cursor (default: all that are installed)',
          ),
      },
      {
        usage: 'disable',
        summary: "Stop that, and take the hook out of the agents' settings",
        load: async () => (await import('../commands/hook.ts')).disableHook,
        options: (verb) => verb.option('--agent <name>', 'only for this agent'),
      },
    ],
  },
  {
    usage: 'schedule',
    summary: "Fire this folder's enabled schedules, until it is stopped",
    load: async () => (await import('../commands/schedule.ts')).schedule,
    options: (verb) =>
      verb
        .option('--once', 'fire what is due, and exit')
        .option('--json', 'print one object for each firing, or the list as an array'),
    verbs: [
      {
        usage: 'enable <loop>',
        summary: 'Let a loop, as it is now, fire on this machine',
        load: async () => (await import('../commands/schedule.ts')).enable,
      },
      {
        usage: 'disable <loop>',
        summary: 'Stop a loop from firing',
        load: async () => (await import('../commands/schedule.ts')).disable,
      },
      {
        usage: 'list',
        summary: "Show each schedule's status, next firing and spend today",
        load: async () => (await import('../commands/schedule.ts')).listSchedules,
      },
    ],
  },
];
