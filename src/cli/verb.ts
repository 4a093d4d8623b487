import type { Command } from 'commander';

export interface Verb {
  /** Its name and arguments, as in `logs [run]`. */
  usage: string;
  summary: string;
  /** Its file in `commands/`, which is called with the arguments and then the options, and gives the exit code. */
  load(): Promise<{ default: (...parameters: never[]) => number | Promise<number> }>;
  options?(command: Command): void;
  verbs?: Verb[];
}

export function addVerb(parent: Command, { usage, summary, load, options, verbs = [] }: Verb): void {
  const command = parent
    .command(usage)
    .description(summary)
    .action(async (...parameters) => {
      const { default: perform } = await load();
      process.exitCode = await perform(...(parameters as never[]));
    });
  options?.(command);
  for (const verb of verbs) addVerb(command, verb);
}
