import { CommanderError } from 'commander';
import { EXIT_CODES } from '../core/model/exit-codes.ts';
import { Refusal } from '../core/model/refusal.ts';
import { plain } from '../core/present/terminal/text.ts';
import { flush, printJson, warn } from './output.ts';
import { createProgram } from './verbs.ts';

/** What other tools call our verbs and options. Commander finds misspellings by itself. */
const NAMES_ELSEWHERE = new Map([
  ['start', 'run'],
  ['status', 'history'],
  ['stop', 'cancel'],
  ['kill', 'cancel'],
  ['resume', 'continue'],
  ['undo', 'restore'],
  ['ls', 'list'],
  ['new', 'init'],
  ['version', '--version'],
  ['-v', '--version'],
  ['-p', '--goal'],
  ['--prompt', '--goal'],
]);

/** Runs one command line, words whatever went wrong, and ends the process. */
export async function runProgram(argv: string[]): Promise<never> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error, argv)));
  try {
    await createProgram().parseAsync(argv, { from: 'user' });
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

/** A mistake on the command line as a sentence, and then the next thing to try. */
function explainUsage({ code, message }: CommanderError, argv: string[]): string {
  if (code === 'commander.help') return 'Name a command.';
  const [what = '', guess] = message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  const meant = NAMES_ELSEWHERE.get(/^unknown \w+ '(.*)'$/.exec(what)?.[1] ?? '');
  const sentence = what.charAt(0).toUpperCase() + what.slice(1).replace(/\.?$/, '.');
  return `${sentence} ${nextStep(code, meant ? `Did you mean ${meant}?` : guess, argv)}`;
}

function nextStep(code: string, guess: string | undefined, [verb = '']: string[]): string {
  if (guess) return guess;
  if (verb.startsWith('-')) return 'Options go after the command, as in `donewhen run --json`.';
  if (code === 'commander.unknownCommand') return 'See `donewhen --help`.';
  if (code === 'commander.excessArguments' && verb === 'schedule') return 'Did you mean enable, disable or list?';
  const takesText = ['run', 'check', 'note', 'continue'].includes(verb);
  const quotes = code === 'commander.excessArguments' && takesText ? 'Text with spaces needs quotes. ' : '';
  return `${quotes}See \`donewhen ${verb} --help\`.`;
}
