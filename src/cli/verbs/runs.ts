import { type Command, Option } from 'commander';
import { defineVerb } from '../verb.ts';
import { wholeNumber } from './options.ts';

export function defineRecordVerbs(program: Command): void {
  program.commandsGroup('Runs:');

  defineVerb(program, 'history', "List this repository's runs, newest first", () => import('../commands/history.ts'))
    .option('--limit <n>', 'how many (default: 20, or all with --json)', wholeNumber)
    .option('--json', 'print them as an array');

  defineVerb(
    program,
    'logs [run]',
    'Replay a run, and follow it if it is live',
    () => import('../commands/logs.ts'),
  ).option('--json', 'print the events that run --json prints');

  defineVerb(
    program,
    'diff [run]',
    'Print what a run changed, as a patch for git apply',
    () => import('../commands/diff.ts'),
  )
    .option('--turn <n>', "only the maker's changes in this turn", wholeNumber)
    .option('--stat', 'list the files and line counts instead');

  defineVerb(program, 'report [run]', "Print a run's report as Markdown", () => import('../commands/report.ts')).option(
    '--html <file>',
    'write it as one self-contained page instead',
  );

  defineVerb(
    program,
    'restore [run]',
    'Put the files back as they were; a preview without --yes',
    () => import('../commands/restore.ts'),
  )
    .addOption(
      new Option('--turn <n>', 'as they were after this turn; 0 is the start')
        .argParser(wholeNumber)
        .conflicts(['originals', 'undo']),
    )
    .addOption(new Option('--originals', 'only the tests and configuration that the maker changed').conflicts('undo'))
    .option('--undo', 'as they were before the last restore')
    .option('--theirs', 'include files that you saved during the run')
    .option('-y, --yes', 'write the files')
    .option('--json', 'print the preview or the result as one object');
}
