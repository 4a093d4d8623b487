import type { Verb } from '../verb.ts';

export const LOOP_VERBS: Verb[] = [
  {
    usage: 'init [name]',
    summary: "Write a loop file from the project's tests and other checks",
    load: async () => (await import('../commands/loops.ts')).init,
  },
  {
    usage: 'list',
    summary: "List this folder's loops and your personal ones",
    load: async () => (await import('../commands/loops.ts')).list,
    options: (verb) => verb.option('--json', 'print them as an array'),
  },
  {
    usage: 'validate [loops...]',
    summary: 'Find errors and weak conditions in loop files',
    load: async () => (await import('../commands/loops.ts')).validate,
    options: (verb) => verb.option('--json', 'print the problems as an array'),
  },
  {
    usage: 'doctor',
    summary: 'Say whether everything that a run needs is here',
    load: async () => (await import('../commands/doctor.ts')).doctor,
    options: (verb) => verb.option('--json', 'print the findings as one object'),
  },
  {
    usage: 'brake-test [loop]',
    summary: 'Test that the caps stop an agent that never finishes',
    load: async () => (await import('../commands/brake-test.ts')).brakeTest,
    options: (verb) =>
      verb.option('--agent [name]', "use a real agent, by default the loop's own; this costs up to $0.25"),
  },
];
