import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { wholeNumberFlag } from './options.ts';

export const RECORD_VERBS: Verb[] = [
  {
    usage: 'history',
    summary: "List this repository's runs, newest first",
    load: async () => (await import('../commands/records.ts')).history,
    options: (verb) =>
      verb
        .option('--limit <n>', 'how many (default: 20, or all with --json)', wholeNumberFlag)
        .option('--json', 'print them as an array'),
  },
  {
    usage: 'logs [run]',
    summary: 'Replay a run, and follow it if it is live',
    load: async () => (await import('../commands/records.ts')).logs,
    options: (verb) => verb.option('--json', 'print the events that run --json prints'),
  },
  {
    usage: 'diff [run]',
    summary: 'Print what a run changed, as a patch for git apply',
    load: async () => (await import('../commands/records.ts')).diff,
    options: (verb) =>
      verb
        .option('--turn <n>', "only the agent's changes in this turn", wholeNumberFlag)
        .addOption(
          new Option('--attempt <n>', 'only the work of this attempt, in a parallel run')
            .argParser(wholeNumberFlag)
            .conflicts('turn'),
        )
        .option('--stat', 'list the files and line counts instead'),
  },
  {
    usage: 'report [run]',
    summary: "Print a run's report as Markdown",
    load: async () => (await import('../commands/records.ts')).report,
    options: (verb) => verb.option('--html <file>', 'write it as one self-contained page instead'),
  },
  {
    usage: 'restore [run]',
    summary: "Take back a run's changes; without --yes, only preview that",
    load: async () => (await import('../commands/restore.ts')).restore,
    options: (verb) =>
      verb
        .addOption(
          new Option('--turn <n>', 'go back to the end of this turn; 0 is the start of the run')
            .argParser(wholeNumberFlag)
            .conflicts(['originals', 'undo']),
        )
        .addOption(
          new Option('--originals', 'put back only the tests and configuration that the agent changed').conflicts(
            'undo',
          ),
        )
        .option('--undo', 'undo the latest restore; repeat it to go further back')
        .option('--theirs', 'also take back your own edits to files that changed during the run')
        .option('-y, --yes', 'write the files')
        .option('--json', 'print the preview or the result as one object'),
  },
];
