import type { Command } from 'commander';

/** A file in `commands/`. It is called with the verb's arguments and then its options, and gives the exit code. */
type VerbModule = { default: (...parameters: never[]) => number | Promise<number> };

/** Declares a verb, as in `defineVerb(program, 'logs [run]', 'Replay a run', () => import('../commands/logs.ts'))`. */
export function defineVerb(parent: Command, usage: string, summary: string, load: () => Promise<VerbModule>): Command {
  return parent
    .command(usage)
    .description(summary)
    .action(async (...parameters) => {
      const { default: perform } = await load();
      process.exitCode = await perform(...(parameters as never[]));
    });
}
