import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandCondition } from '../../config/defaults.ts';
import type { Loop } from '../../config/schema.ts';
import { slashed } from '../../process/paths.ts';
import { commandEnv } from '../../process/shell.ts';
import { judgeCommand } from '../../proof/conditions/command.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { temporaryFolder } from '../../store/files.ts';
import { readHead } from '../../workspace/head.ts';
import { latestSubjects } from '../../workspace/landing/history.ts';
import {
  type HookName,
  originalHookFiles,
  readHooks,
  scriptOf,
  stageForHooks,
  switchCopy,
} from '../../workspace/landing/hooks.ts';
import { isInNestedRepository } from '../../workspace/landing/land.ts';
import { gitUnattended } from '../../workspace/landing/unattended.ts';
import { isRepositoryTop } from '../../workspace/root.ts';
import type { Snapshots } from '../../workspace/snapshots.ts';
import { describeCollision, withFiles } from '../../workspace/swap.ts';
import { checkOptions, FilesMoved } from '../check/live.ts';
import type { Attempt, Commits } from '../run.ts';
import { commitMessage } from './commit-message.ts';
import { branchOf } from './work.ts';

interface HookCall {
  args?: string[];
  input?: string;
  /** Options of git, which the hook's own calls of it inherit. */
  options?: string[];
  index?: string;
  workTree?: string;
}

/** `null` for a loop that commits nothing. */
export async function readCommits({ land, worktree }: Loop, snapshots: Snapshots): Promise<Commits | null> {
  const commits = land ? land !== 'apply' : worktree;
  if (!commits || !isRepositoryTop(snapshots.root)) return null;
  return { hooks: await readHooks(snapshots), subjects: await latestSubjects(snapshots.root), approved: new Map() };
}

/** The message for the commit of an item, or of the whole work, as the hooks left it. */
export function messageFor(attempt: Attempt, item?: string): string {
  const draft = draftFor(attempt, item);
  return attempt.run.commits?.approved.get(draft)?.message ?? draft;
}

/**
 * Puts work that is otherwise proven before the hooks of the commit that it will become. Gives their complaint as a
 * condition that fails. If they rewrite a file, the check has to start over.
 */
export async function runCommitHooks(attempt: Attempt, turn: number): Promise<Evaluated[]> {
  const { run, files, baseline } = attempt;
  const { commits, record } = run;
  const { snapshots } = files;
  const workSince = async (tree: string) =>
    (await snapshots.changedPaths(tree, files.latest.tree)).filter((path) => files.touched.has(path));
  if (!commits?.hooks || (await workSince(baseline.accepted)).length === 0) return [];
  const draft = draftFor(attempt, record.state.turns.find(({ number }) => number === turn)?.item);
  const approved = commits.approved.get(draft);
  if (approved && (await workSince(approved.tree)).length === 0) return [];

  await leaveUsersBranch(attempt);
  const paths = (await workSince(baseline.tree)).filter((path) => !isInNestedRepository(path, [snapshots.workTree]));
  const { complaint, message, staged } = await withOriginalHooks(attempt, async (scratch) => {
    const index = await stageForHooks(snapshots.workTree, paths, scratch);
    const file = slashed(join(scratch, 'COMMIT_EDITMSG'));
    writeFileSync(file, `${draft}\n`);
    const call = (name: HookName, ...args: string[]) => runHook(attempt, name, scratch, { args, index: index.file });
    const complaint =
      (await call('pre-commit')) ??
      (await call('prepare-commit-msg', file, 'message')) ??
      (await call('commit-msg', file));
    return { complaint, message: readFileSync(file, 'utf8'), staged: new Set(await index.listStaged()) };
  });

  const { changes, edits } = await files.record('tools');
  const known = await snapshots.entries(baseline.accepted);
  const rewritten = changes.map(({ path }) => path).filter((path) => staged.has(path) || known.has(path));
  files.touch(rewritten.filter((path) => staged.has(path)));
  if (!complaint && edits.length === 0) commits.approved.set(draft, { tree: files.latest.tree, message });
  if (rewritten.length + edits.length > 0) throw new FilesMoved([...rewritten, ...edits.map(({ path }) => path)]);
  return complaint ? [complaint] : [];
}

/** Runs a hook that comes after the commit, on the files that were committed. Gives its complaint, if it has one. */
export async function runLaterHook(attempt: Attempt, name: HookName, call: HookCall): Promise<Evaluated | undefined> {
  if (!attempt.run.commits?.hooks?.scripts.has(name)) return undefined;
  return withOriginalHooks(attempt, (scratch) => runHook(attempt, name, scratch, call));
}

/** `post-commit` runs in the person's folder, where a maker's version of it must not. */
export async function runPostCommit(attempt: Attempt): Promise<void> {
  const { run, files, baseline } = attempt;
  const hooks = run.commits?.hooks;
  if (!hooks?.scripts.has('post-commit')) return;
  const changed = await originalHookFiles(files.snapshots, hooks, { base: baseline.tree, work: files.latest.tree });
  if (changed.length > 0) run.record.notice('The post-commit hook was not run, because the work changes the hooks.');
  else await runLaterHook(attempt, 'post-commit', { workTree: files.snapshots.root });
}

function draftFor({ run: { record, loop, commits } }: Attempt, item?: string): string {
  const { state } = record;
  const text = commitMessage({ state, loop, item, subjects: commits?.subjects ?? [] });
  return `${record.mask(text)}\n\nDonewhen-Run: ${state.info.runId}`;
}

/** Some hooks refuse a commit to the default branch, which a copy is still on although its work goes elsewhere. */
async function leaveUsersBranch({ run: { loop, record }, files }: Attempt): Promise<void> {
  const { workTree } = files.snapshots;
  const { state } = record;
  const head = state.copy && (loop.land ?? 'branch') === 'branch' && (await readHead(workTree));
  if (head) await switchCopy(workTree, branchOf({ record, loop }), head);
}

async function withOriginalHooks<T>({ run, files, baseline }: Attempt, work: (scratch: string) => Promise<T>) {
  const { snapshots } = files;
  const hooks = run.commits?.hooks;
  const trees = { base: baseline.tree, work: files.latest.tree };
  const writes = hooks ? await originalHookFiles(snapshots, hooks, trees) : [];
  using scratch = temporaryFolder(join(run.runFolder, 'hooks-'));
  const outcome = await withFiles(snapshots, writes, () => work(scratch.path));
  if ('skipped' in outcome) throw new FilesMoved(outcome.skipped.map(({ path }) => path));
  for (const collision of outcome.collisions) run.record.notice(describeCollision(collision));
  return outcome.value;
}

async function runHook({ run, site }: Attempt, name: HookName, scratch: string, call: HookCall) {
  const { args = [], options = [], input, index, workTree = site.root } = call;
  const script = run.commits?.hooks && scriptOf(run.commits.hooks, name, workTree, scratch);
  if (!script) return undefined;
  const { signal, nextLog } = checkOptions(run, run.record.state.turns.length);
  const variables = workTree === site.root ? site.env : run.loop.env;
  const env = { ...commandEnv(workTree, workTree, variables), GIT_INDEX_FILE: index };
  // An alias gets what a hook gets: git's own shell, also on Windows. `git hook run` would need git 2.36.
  const context = { cwd: workTree, env, options: [...options, '-c', 'alias.donewhen-hook=!command exec'] };
  const { supervisor, timeoutMs } = site;
  const log = nextLog();
  const limits = { supervisor, timeoutMs, signal, input, logFile: log };
  const result = await gitUnattended(context, ['donewhen-hook', slashed(script), ...args], limits);
  if (result.exitCode === 0) return undefined;
  const condition = { ...commandCondition(script), name: `the ${name} hook` };
  return { ...judgeCommand({ ...result, log }), condition, ms: result.ms } satisfies Evaluated;
}
