import type { Command } from 'commander';
import { requireFolder } from './place.ts';

export interface Verb {
  /** Its name and arguments, as in `logs [run]`. */
  usage: string;
  summary: string;
  /**
   * Gives the function that is called with the arguments and then the options. If it can exit with more than 0, it
   * returns its exit code. It is loaded only now, so that a verb which only reads does not wait for the engine.
   */
  load(): Promise<(...parameters: never[]) => unknown>;
  options?(command: Command): void;
  verbs?: Verb[];
}

export function addVerb(parent: Command, { usage, summary, load, options, verbs = [] }: Verb): void {
  const command = parent
    .command(usage)
    .description(summary)
    .action(async (...parameters) => {
      requireFolder();
      const perform = await load();
      process.exitCode = Number((await perform(...(parameters as never[]))) ?? 0);
    });
  options?.(command);
  for (const verb of verbs) addVerb(command, verb);
}
