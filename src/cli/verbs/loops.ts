import { brakeTest } from '../commands/brake-test.ts';
import { doctor } from '../commands/doctor.ts';
import { init, list, validate } from '../commands/loops.ts';
import type { Verb } from '../verb.ts';

export const LOOP_VERBS: Verb[] = [
  {
    usage: 'init [name]',
    summary: 'Write a loop file from what the project has',
    perform: init,
  },
  {
    usage: 'list',
    summary: "List this folder's loops and your personal ones",
    perform: list,
    options: (verb) => verb.option('--json', 'print them as an array'),
  },
  {
    usage: 'validate [loops...]',
    summary: 'Find errors and weak conditions in loop files',
    perform: validate,
    options: (verb) => verb.option('--json', 'print the problems as an array'),
  },
  {
    usage: 'doctor',
    summary: 'Say whether everything that a run needs is here',
    perform: doctor,
    options: (verb) => verb.option('--json', 'print the findings as one object'),
  },
  {
    usage: 'brake-test [loop]',
    summary: "Show each of a loop's caps stop a maker that never finishes",
    perform: brakeTest,
    options: (verb) =>
      verb.option('--agent [name]', "use a real agent, by default the loop's own, under a small ceiling"),
  },
];
