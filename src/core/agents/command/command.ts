import { isAbsolute } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import type { Environment } from '../../process/environment.ts';
import { findProgram } from '../../process/shell.ts';
import { SHELL_WORDS } from '../../project/commands/tools.ts';
import type { Agent } from '../agent.ts';
import { readVerdict } from '../verdict.ts';
import { readCommandOutput } from './output.ts';

/** Any shell command as a maker or a checker. */
export function commandAgent(command: string, env: Environment, where: { cwd?: string; shell?: string }): Agent {
  const missing = missingProgram(command, env, where);
  if (missing) {
    throw new Refusal('no-agent', `The command \`${command}\` cannot start: ${missing} is missing or not executable.`);
  }
  return {
    name: 'command',
    title: 'The command',
    describePermissions: () => ['do whatever the command itself does'],
    async converse({ role, prompt, shell, turn, limits }, report) {
      const output = readCommandOutput(report);
      let message = '';
      return {
        argv: { command, shell },
        env: {
          DONEWHEN_TURN: String(turn),
          DONEWHEN_BUDGET_USD: String(Number((limits.shareUsd ?? limits.costUsd).toFixed(6))),
        },
        input: prompt,
        listen: (child) => child.stdout?.on('data', output.add),
        poll(gone) {
          if (!gone) return;
          message = output.end();
          report.message(message);
        },
        exited(exitCode) {
          // Exit 1 is a natural way for a script to fail a review. After a PASS, it means that something broke.
          const vetoed = role === 'checker' && exitCode !== null && readVerdict(message)?.pass === false;
          if (exitCode === 0 || vetoed) report.finished();
        },
      };
    },
  };
}

/** Only a plain first word is judged, and only where the shell's own words are known. The rest is found by running. */
export function missingProgram(command: string, env: Environment, { cwd, shell }: { cwd?: string; shell?: string }) {
  const word = /^\s*([\w./-]+)(?=\s|$)(?!\s*\()/.exec(command)?.[1];
  if (!word || SHELL_WORDS.has(word) || shell || process.platform === 'win32') return undefined;
  if (word.includes('/') && !isAbsolute(word) && !cwd) return undefined;
  if (command.includes('||')) return undefined;
  return findProgram(word, env, cwd) ? undefined : word;
}
