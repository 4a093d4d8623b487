import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { wholeNumber } from './options.ts';

export const RECORD_VERBS: Verb[] = [
  {
    usage: 'history',
    summary: "List this repository's runs, newest first",
    load: () => import('../commands/history.ts'),
    options: (verb) =>
      verb
        .option('--limit <n>', 'how many (default: 20, or all with --json)', wholeNumber)
        .option('--json', 'print them as an array'),
  },
  {
    usage: 'logs [run]',
    summary: 'Replay a run, and follow it if it is live',
    load: () => import('../commands/logs.ts'),
    options: (verb) => verb.option('--json', 'print the events that run --json prints'),
  },
  {
    usage: 'diff [run]',
    summary: 'Print what a run changed, as a patch for git apply',
    load: () => import('../commands/diff.ts'),
    options: (verb) =>
      verb
        .option('--turn <n>', "only the maker's changes in this turn", wholeNumber)
        .option('--stat', 'list the files and line counts instead'),
  },
  {
    usage: 'report [run]',
    summary: "Print a run's report as Markdown",
    load: () => import('../commands/report.ts'),
    options: (verb) => verb.option('--html <file>', 'write it as one self-contained page instead'),
  },
  {
    usage: 'restore [run]',
    summary: 'Put the files back as they were; a preview without --yes',
    load: () => import('../commands/restore.ts'),
    options: (verb) =>
      verb
        .addOption(
          new Option('--turn <n>', 'as they were after this turn; 0 is the start')
            .argParser(wholeNumber)
            .conflicts(['originals', 'undo']),
        )
        .addOption(
          new Option('--originals', 'only the tests and configuration that the maker changed').conflicts('undo'),
        )
        .option('--undo', 'as they were before the last restore')
        .option('--theirs', 'include files that you saved during the run')
        .option('-y, --yes', 'write the files')
        .option('--json', 'print the preview or the result as one object'),
  },
];
