import { CommanderError } from 'commander';
import { EXIT_CODES } from '../core/model/exit-codes.ts';
import { Refusal } from '../core/model/refusal.ts';
import { plain } from '../core/present/terminal/text.ts';
import { flush, printJson, warn } from './output.ts';
import { explainUsage } from './usage.ts';
import { createProgram } from './verbs.ts';

/** Runs one command line, words whatever went wrong, and ends the process. */
export async function runProgram(argv: string[]): Promise<never> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error, argv)));
  try {
    await createProgram(argv[0]).parseAsync(argv, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error, argv);
  }
  if (!(await flush())) process.exitCode ||= EXIT_CODES.refused;
  process.exit();
}

function reportFailure(error: unknown, argv: string[]): number {
  const fail = (code: string, message: string) => {
    // A usage error leaves no parsed options to ask.
    if (argv.includes('--json')) printJson({ type: 'error', code, message });
    warn(`donewhen: ${plain(message)}`);
  };

  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    fail('usage', explainUsage(error, argv));
    return EXIT_CODES.refused;
  }
  if (error instanceof Refusal) {
    fail(error.code, error.message);
    return EXIT_CODES.refused;
  }
  fail('internal-error', `Donewhen itself failed: ${error instanceof Error ? error.stack : String(error)}`);
  return EXIT_CODES.fault;
}
