import type { CommanderError } from 'commander';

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

/** A mistake on the command line as a sentence, and then the next thing to try. */
export function explainUsage({ code, message }: CommanderError, argv: string[]): string {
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
