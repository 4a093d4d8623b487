// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import type { Checklist } from '../features/checklists/checklist.ts';
import type { Landing } from '../model/events.ts';
import { clip, plural } from '../model/format.ts';
import { pathInRoot } from '../process/path-in-root.ts';
import { folderOf } from '../proof/conditions/paths.ts';
import { filesUnder, newlyIgnored } from '../proof/ignored/files.ts';
import { isIgnored } from './files.ts';
import type { Run } from './run.ts';

type Mode = 'apply' | 'commit' | 'branch' | 'keep';

/** With `commit` and `branch`, each item lands as it is accepted: it is proven, whatever becomes of the others. */
export async function landItem(run: Run, checklist: Checklist, title: string): Promise<Landing | undefined> {
  const mode = run.guard.loop.land;
  if (mode !== 'commit' && mode !== 'branch') return undefined;
  const landing = await landChanges(run, mode, run.guard.checkpoint, title);
  if (landing.result === 'failed' || landing.result === 'kept') run.record.notice(`${title}: ${landing.summary}`);
  checklist.landings.push(landing);
  return landing;
}

/** Lands the result if the run is done. Work in a worktree that does not land is kept on a branch. */
export async function landResult(run: Run, isDone: boolean): Promise<Landing | undefined> {
  const { info, start } = run.record.state;
  const asked = run.guard.loop.land;
  const mode = isDone ? (asked ?? (info.worktree && 'branch')) : info.worktree && 'keep';
  // Accepted items have landed already, if commits were asked for.
  const from = asked === 'commit' || asked === 'branch' ? run.guard.checkpoint : (start ?? run.guard.checkpoint);
  const subject = clip(info.goal.trim().split('\n')[0]?.replace(/^#+ /, '') ?? info.loop, 72);
  const last = mode ? await landChanges(run, mode, from, isDone ? subject : `Unfinished: ${subject}`) : undefined;

  const items = run.checklist?.landings.filter(({ result }) => result === 'committed' || result === 'branched') ?? [];
  const [first] = items;
  if (!first) return last;
  const where = first.result === 'branched' ? ` on the branch ${first.branch}` : '';
  const summary = `${plural(items.length, 'commit')}${where}, one for each accepted item.`;
  return last && last.result !== 'nothing' ? { ...last, summary: `${summary} ${last.summary}` } : { ...first, summary };
}

async function landChanges(
  { guard, record, files, touched, checklist }: Run,
  mode: Mode,
  from: string,
  subject: string,
): Promise<Landing> {
  const { land } = await import('../workspace/landing/land.ts');
  const { root, runId, loop } = record.state.info;
  const begun = mode === 'branch' ? record.state.items.findLast(({ branch }) => branch)?.branch : undefined;
  const changes = await guard.snapshots.compare(from, files.tree);
  return land({
    mode,
    root,
    workTree: guard.site.root,
    runId,
    branch: begun ?? ((mode === 'branch' && checklist?.branch) || branchFor(loop, runId)),
    extend: begun !== undefined,
    from,
    to: files.tree,
    message: `${subject}\n\nDonewhen-Run: ${runId}`,
    leaveOut: changes.map(({ path }) => path).filter((path) => !touched.has(path)),
    ignored: ignoredWork(guard, files),
  });
}

/** The ignored files that the maker made, or that a condition asks for. */
function ignoredWork(guard: Run['guard'], files: Run['files']): string[] {
  const { loop, site } = guard;
  const wanted = loop.done.flatMap(
    (each) => (each.kind === 'file' && pathInRoot(site.root, folderOf(each, site), each.path)) || [],
  );
  const made = filesUnder(site.root, newlyIgnored(guard, files));
  return [...new Set([...wanted.filter((path) => isIgnored(files, path)), ...made])];
}

export function branchFor(loop: string, runId: string): string {
  return `donewhen/${loop.replace(/[^\w-]+/g, '-')}-${runId}`;
}
