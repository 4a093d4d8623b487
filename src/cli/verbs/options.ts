import { type Command, InvalidArgumentError, Option } from 'commander';

/** The flags of every verb that starts a run. */
export function addRunFlags(verb: Command, aboutJson = 'print one JSON event a line, and nothing else'): void {
  verb.option('--json', aboutJson).addOption(new Option('--run-id <id>').argParser(runId).hideHelp());
}

export function addMakerFlags(verb: Command): void {
  verb
    .option(
      '--agent <name>',
      'the agent that edits files: claude, codex, opencode, gemini, copilot, cursor, goose, kiro or qwen',
    )
    .option('--model <model>', "that agent's model");
}

/** The flags that override a loop's caps. Their values are checked by the loop's own schema. */
export function addCapFlags(verb: Command): void {
  addAliased(verb, '--max-turns <n>', 'stop after this many turns', ['--max-iterations', '--max-runs']);
  addAliased(verb, '--max-cost <usd>', 'the budget in US dollars, for agent and checker together', [
    '--max-budget-usd',
  ]);
  addAliased(verb, '--max-time <duration>', 'stop after this much working time, such as 90s or 1h30m', [
    '--max-duration',
  ]);
  addAliased(verb, '--max-stall <n>', 'stop after this many turns in a row without progress', ['--stall-threshold']);
}

/** An option that also answers to the names that other loop tools give it. */
export function addAliased(verb: Command, flags: string, summary: string, aliases: string[]): void {
  const option = new Option(flags, `${summary} (also ${aliases.join(', ')})`);
  for (const flag of aliases) {
    const alias = new Option(flags.replace(/^\S+/, flag)).hideHelp();
    alias.attributeName = () => option.attributeName();
    verb.addOption(alias);
  }
  verb.addOption(option);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumberFlag(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** The id becomes the name of a folder and of a branch. */
function runId(text: string): string {
  if (!/^\w[\w-]{0,63}$/.test(text)) throw new InvalidArgumentError('It may hold letters, digits and dashes.');
  return text;
}
