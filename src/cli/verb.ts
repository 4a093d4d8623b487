import type { Command } from 'commander';
import { requireFolder } from './place.ts';

export interface Verb {
  /** Its name and arguments, as in `logs [run]`. */
  usage: string;
  summary: string;
  /** It is called with the arguments and then the options, and gives the exit code. */
  perform(...parameters: never[]): number | Promise<number>;
  options?(command: Command): void;
  verbs?: Verb[];
}

export function addVerb(parent: Command, { usage, summary, perform, options, verbs = [] }: Verb): void {
  const command = parent
    .command(usage)
    .description(summary)
    .action(async (...parameters) => {
      requireFolder();
      process.exitCode = await perform(...(parameters as never[]));
    });
  options?.(command);
  for (const verb of verbs) addVerb(command, verb);
}
