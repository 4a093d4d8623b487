import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { addAliased, addCapFlags, addMakerFlags, addRunFlags, collect } from './options.ts';

export const RUNNING_VERBS: Verb[] = [
  {
    usage: 'run [loop]',
    summary: 'Run a loop until its conditions are proven or a cap stops it',
    load: async () => (await import('../commands/run.ts')).run,
    options: (verb) => {
      verb
        .option('--goal <text>', 'what the maker is asked to do')
        .addOption(
          new Option('--issue <number>', 'take the goal from this GitHub issue, by its number or URL').conflicts(
            'goal',
          ),
        )
        .option('--until <command>', 'a command that must pass; repeatable', collect);
      verb.option('--test <name>', "with no loop: this one of the project's tests must pass, and no other may break");
      verb.option(
        '--test-command <command>',
        "with no loop and no --until: the project's tests, if not the detected ones",
      );
      addMakerFlags(verb);
      verb
        .option('--editable <glob>', 'tests or configuration that the maker may change; repeatable', collect)
        .option('--permissions <level>', 'what the maker may do: project, least or full')
        .option('--allow <command>', 'another command that the maker may run; repeatable', collect)
        .option('--worktree', 'work in a copy of the current files, so that you can keep working')
        .option('--parallel <n>', 'makers at once: on the items of a checklist, or else in a race')
        .option('--setup <command>', 'a command that prepares a new worktree, such as npm ci')
        .addOption(
          new Option('--land <mode>', 'what to do with a done result').choices(['apply', 'commit', 'branch', 'pr']),
        )
        .option('--branch <name>', 'the branch for the result; by default, a name made from the goal')
        .option('--merge', 'with --land pr: merge the proven commit once its checks pass')
        .addOption(
          new Option('--interactive', 'open Claude Code itself, and treat each stop as a turn').conflicts('json'),
        );
      addAliased(verb, '--completion-signal <phrase>', "a phrase that the maker's last message must also have", [
        '--completion-promise',
      ]);
      addCapFlags(verb);
      addRunFlags(verb);
    },
  },
  {
    usage: 'verify [loop]',
    summary: 'Prove the present files against a base commit, whoever wrote them',
    load: async () => (await import('../commands/run.ts')).verify,
    options: (verb) => {
      verb
        .option('--base <ref>', 'the commit to compare with; by default, where this branch left the default one')
        .option('--goal <text>', 'what the changes are meant to do, for the checker')
        .option('--until <command>', 'a command that must pass; repeatable', collect);
      addRunFlags(verb);
    },
  },
  {
    usage: 'check [loop]',
    summary: 'Check the conditions once, with no maker',
    load: async () => (await import('../commands/check.ts')).check,
    options: (verb) =>
      verb
        .option('--until <command>', 'a command that must pass; repeatable', collect)
        .option('--only <name>', 'check just the condition with this name')
        .option('--json', 'print the result as one check.ended event'),
  },
  {
    usage: 'sample',
    summary: 'Watch a loop work on a scratch copy of a sample project',
    load: async () => (await import('../commands/run.ts')).sample,
    options: (verb) =>
      verb
        .option('--agent <name>', 'use this real agent in place of the scripted maker')
        .option('--into <folder>', 'copy the project here, a folder that is new or empty')
        .option('--no-run', 'only make the copy, and print where it is'),
  },
];
