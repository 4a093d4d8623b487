import type { Command } from 'commander';
import { defineVerb } from '../verb.ts';
import { withCapFlags, withRunFlags } from './options.ts';
import { defineScheduleVerb } from './schedule.ts';

/** `goal`, `export` and `schedule`: the ways in and out of a loop file, and running one unattended. */
export function defineOtherVerbs(program: Command): void {
  program.commandsGroup('Sentences, exports and schedules:');

  const goal = defineVerb(
    program,
    'goal <sentence...>',
    'Turn a sentence into a loop, and print it as YAML',
    () => import('../commands/goal.ts'),
  )
    .option('--save <name>', 'keep it as .donewhen/NAME.yaml')
    .option('--run', 'run it, after showing it')
    .option('--agent <name>', 'the maker: claude, codex, opencode, gemini or copilot')
    .option('--model <model>', "the maker's model");
  withRunFlags(withCapFlags(goal), "print the loop as JSON; with --run, the run's events");

  defineVerb(
    program,
    'export <format> [loops...]',
    'Print a loop as a /goal sentence (goal), a Claude Code agent file (checker) or a workflow (github)',
    () => import('../commands/export.ts'),
  );

  defineScheduleVerb(program);
}
