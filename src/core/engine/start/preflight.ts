import { existsSync } from 'node:fs';
import type { Loop } from '../../config/schema.ts';
import { Refusal } from '../../model/refusal.ts';
import { commandEnv, findProgram } from '../../process/shell.ts';
import { SHELL_WORDS } from '../../project/commands/tools.ts';
import { folderOf } from '../../proof/conditions/kind.ts';
import { isRepositoryTop } from '../../workspace/root.ts';
import { type RunAgents, resolveAnyChecker, resolveChecker, resolveMakers } from '../agents.ts';
import type { StartOptions } from './options.ts';

/** All that can be refused without touching anything. */
export async function resolveAgents(
  { loop, folder, checkOnly, against, conversation, trigger, interactive }: StartOptions,
  root: string,
): Promise<RunAgents> {
  refuseLandingNowhere(loop, root);
  refuseMissingCommands(loop, folder, root);
  // Nothing caps the cost of the person's own conversation, so no checker is paid there unless the loop names one.
  if (conversation) {
    const checker = await resolveChecker({ ...loop, checker: loop.checker ?? 'off' }, { root, folder });
    return { maker: checkOnly ? null : conversation.maker, checker };
  }
  if (against) return { maker: null, checker: await resolveAnyChecker(loop, { root, folder }) };
  if (checkOnly) return { maker: null, checker: await resolveChecker(loop, { root, folder }) };
  refuseParallelInPlace(loop);
  const attendance = interactive ? 'present' : trigger === 'schedule' || loop.issue ? 'none' : 'started';
  return resolveMakers(loop, { root, folder }, attendance);
}

function refuseParallelInPlace({ parallel = 1, done }: Loop): void {
  const served = parallel > 1 && done.find((each) => each.kind === 'http' && !each.start);
  if (!served) return;
  const why = `Parallel work is done in copies, and "${served.name}" asks a server that runs from your own folder.`;
  throw new Refusal('no-copy', `${why} Give it a \`start\` command, or do without \`parallel\`.`);
}

function refuseLandingNowhere({ land }: Loop, root: string): void {
  if ((land !== 'commit' && land !== 'branch') || isRepositoryTop(root)) return;
  const advice = 'Run `git init` there, or do without `land`.';
  throw new Refusal('no-repository', `A ${land} needs a git repository, and ${root} is not in one. ${advice}`);
}

/**
 * Refuses a check whose program is plainly not there, before a run is recorded. What only a shell could tell is
 * found by the first check, which also comes before any turn.
 */
function refuseMissingCommands(loop: Loop, folder: string, root: string): void {
  const isPredictable = !loop.shell && !(loop.worktree && loop.setup) && process.platform !== 'win32';
  for (const condition of isPredictable ? loop.done : []) {
    if (!('command' in condition)) continue;
    const cwd = folderOf(condition, { folder });
    const refusal = (why: string) => new Refusal('no-command', `The check "${condition.name}" cannot start: ${why}.`);
    if (!existsSync(cwd)) throw refusal(`there is no folder ${condition.cwd}`);
    const program = /^([\w./-]+)(?: [^|;()]*)?$/.exec(condition.command.trim())?.[1];
    if (!program || SHELL_WORDS.has(program) || findProgram(program, commandEnv(cwd, root, loop.env), cwd)) continue;
    throw refusal(
      program.includes('/') ? `${program} was not found, or is not executable` : `${program} was not found on the PATH`,
    );
  }
}
