import { Option } from 'commander';
import type { Verb } from '../verb.ts';
import { addAliased, addCapFlags, addMakerFlags, addRunFlags, collect } from './options.ts';

const TEST_COMMAND = 'the command that runs your tests, if the detected one is wrong; only with no loop or --until';

export const RUNNING_VERBS: Verb[] = [
  {
    usage: 'run [loop]',
    summary: 'Run a loop until its conditions are proven or a cap stops it',
    load: async () => (await import('../commands/run.ts')).run,
    options: (verb) => {
      verb
        .option('--goal <text>', 'what you want done, in your own words')
        .addOption(
          new Option('--issue <number>', 'take the goal from this GitHub issue, by its number or URL').conflicts(
            'goal',
          ),
        )
        .option('--until <command>', 'a command that must pass; repeatable', collect);
      verb.option('--test <name>', 'make this one test pass without breaking another; only with no loop');
      verb.option('--test-command <command>', TEST_COMMAND);
      addMakerFlags(verb);
      verb
        .option('--editable <glob>', 'tests or configuration that the agent may change; repeatable', collect)
        .option('--permissions <level>', 'what the agent may run: project, least or full')
        .option('--allow <command>', 'another command that the agent may run; repeatable', collect)
        .option('--worktree', 'work in a copy of the current files, so that you can keep working')
        .option('--parallel <n>', 'how many agents work at once: on the items of a checklist, or else in a race')
        .option(
          '--setup <command>',
          'a command such as npm ci that prepares a fresh copy, if a plain copy does not work',
        )
        .addOption(
          new Option('--land <mode>', 'where the changes go when the run is done').choices([
            'apply',
            'commit',
            'branch',
            'pr',
          ]),
        )
        .option('--branch <name>', 'the branch for the result; by default, a name made from the goal')
        .option('--merge', 'with --land pr: merge the proven commit once its checks pass')
        .addOption(
          new Option('--interactive', "open Claude Code's own interface, and check each time that it stops").conflicts(
            'json',
          ),
        );
      addAliased(verb, '--completion-signal <phrase>', 'a phrase that the agent must also say in its last message', [
        '--completion-promise',
      ]);
      addCapFlags(verb);
      addRunFlags(verb);
    },
  },
  {
    usage: 'verify [loop]',
    summary: 'Check a branch or uncommitted work, whoever wrote it',
    load: async () => (await import('../commands/run.ts')).verify,
    options: (verb) => {
      verb
        .option('--base <ref>', 'the commit to compare with; by default, where this branch left the default one')
        .option('--goal <text>', 'what the changes are meant to do; a model confirms it')
        .option('--until <command>', 'a command that must pass; repeatable', collect)
        .option('--test-command <command>', TEST_COMMAND);
      addRunFlags(verb);
    },
  },
  {
    usage: 'check [loop]',
    summary: 'Check the conditions once, without starting an agent',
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
        .option('--agent <name>', 'use this real agent instead of the scripted one')
        .option('--into <folder>', 'copy the project to this folder, which must be new or empty')
        .option('--no-run', 'only make the copy, and print where it is'),
  },
];
