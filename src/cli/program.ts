import { CommanderError } from 'commander';
import { Refusal } from '../core/model/refusal.ts';
import { plain } from '../core/render/terminal/text.ts';
import { flush, printJson, warn } from './output.ts';
import { createProgram } from './verbs.ts';

const COULD_NOT_START = 2;
const INTERNAL_FAULT = 70;

/** Runs one command line, words whatever went wrong, and ends the process. */
export async function runProgram(argv: string[]): Promise<never> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error, argv)));
  try {
    await createProgram().parseAsync(argv, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error, argv);
  }
  await flush();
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
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    fail('usage', message);
    return COULD_NOT_START;
  }
  if (error instanceof Refusal) {
    fail(error.code, error.message);
    return COULD_NOT_START;
  }
  fail('internal-error', `Donewhen itself failed: ${error instanceof Error ? error.stack : String(error)}`);
  return INTERNAL_FAULT;
}
