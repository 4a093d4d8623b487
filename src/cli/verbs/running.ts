import { type Command, Option } from 'commander';
import { defineVerb } from '../verb.ts';
import { collect, withAliases, withCapFlags, withRunFlags } from './options.ts';

export function defineRunningVerbs(program: Command): void {
  program.commandsGroup('Running:');

  const run = defineVerb(
    program,
    'run [loop]',
    'Run a loop until its conditions are proven or a cap stops it',
    () => import('../commands/run.ts'),
  )
    .option('--goal <text>', 'what the maker is asked to do')
    .option('--until <command>', 'a command that must pass; repeatable', collect)
    .option('--agent <name>', 'the maker: claude, codex, opencode, gemini or copilot')
    .option('--model <model>', "the maker's model")
    .option('--editable <glob>', 'tests or configuration that the maker may change; repeatable', collect)
    .option('--allow <command>', 'another command that the maker may run; repeatable', collect)
    .option('--worktree', 'work in a git worktree that starts from the current files')
    .addOption(new Option('--land <mode>', 'what to do with a done result').choices(['apply', 'commit', 'branch']))
    .addOption(new Option('--interactive', 'open Claude Code itself, and treat each stop as a turn').conflicts('json'));
  withAliases(run, '--completion-signal <phrase>', "a phrase that the maker's last message must also have", [
    '--completion-promise',
  ]);
  withRunFlags(withCapFlags(run));

  defineVerb(program, 'check [loop]', 'Check the conditions once, with no maker', () => import('../commands/check.ts'))
    .option('--until <command>', 'a command that must pass; repeatable', collect)
    .option('--only <name>', 'check just the condition with this name')
    .option('--json', 'print the result as one check.ended event');

  defineVerb(
    program,
    'sample',
    'Watch a loop work on a scratch copy of a sample project',
    () => import('../commands/sample.ts'),
  )
    .option('--agent <name>', 'use this real agent in place of the scripted maker')
    .option('--into <folder>', 'copy the project here, a folder that is new or empty')
    .option('--no-run', 'only make the copy, and print where it is');
}
