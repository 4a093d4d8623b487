import type { CommanderError } from 'commander';

/** What other tools call our verbs. Commander finds misspellings by itself. */
const VERBS_ELSEWHERE = new Map([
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
]);

/** A mistake on the command line as a sentence, and then the next thing to try. */
export function explainUsage({ code, message }: CommanderError, argv: string[]): string {
  if (code === 'commander.help') return 'Name a command.';
  const [what = '', guess] = message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  const sentence = what.charAt(0).toUpperCase() + what.slice(1).replace(/\.?$/, '.');
  return `${sentence} ${nextStep(code, guess, argv)}`;
}

function nextStep(code: string, guess: string | undefined, [verb = '']: string[]): string {
  const meant = VERBS_ELSEWHERE.get(verb);
  if (meant) return `Did you mean ${meant}?`;
  if (guess) return guess;
  if (verb.startsWith('-')) return 'Options go after the command, as in `donewhen run --json`.';
  if (code === 'commander.unknownCommand') return 'See `donewhen --help`.';
  const needsQuotes = code === 'commander.excessArguments' && ['run', 'check', 'note', 'continue'].includes(verb);
  const quotes = needsQuotes ? 'Text with spaces needs quotes, as in --until "npm test". ' : '';
  return `${quotes}See \`donewhen ${verb} --help\`.`;
}
