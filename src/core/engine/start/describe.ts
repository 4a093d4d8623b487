import { defaultAgent } from '../../config/defaults.ts';
import type { Condition } from '../../config/schema.ts';
// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import { type Checklist, capsFor } from '../../features/checklists/checklist.ts';
import type { RunInfo } from '../../model/events.ts';
import type { OpenOptions } from './options.ts';
import type { Workplace } from './workplace.ts';

/** What `run.started` says: all that is in force, before anything is spent. */
export function describeRun(options: OpenOptions, { snapshots }: Workplace, checklist: Checklist | null): RunInfo {
  const { loop, root, folder, crew, earlier } = options;
  const runId = options.runId ?? 'check';
  const { use, model, command } = loop.agent ?? defaultAgent();
  const { maker } = crew;
  return {
    runId,
    loop: loop.name,
    loopFile: loop.file,
    goal: loop.goal ?? (checklist ? `Work through ${checklist.condition.path}.` : defaultGoal(loop.done)),
    folder,
    root,
    worktree: snapshots.workTree === root ? null : snapshots.workTree,
    trigger: options.trigger ?? 'person',
    interactive: options.interactive ?? false,
    maker: maker?.label ?? earlier?.state.info.maker ?? { name: use ?? 'none', model, command },
    checker: crew.checker?.label ?? null,
    permissions: maker?.agent.describePermissions(maker.settings, maker.settings.allow) ?? [],
    conditions: loop.done.map(({ name, kind }) => ({ name, kind })),
    caps: { ...capsFor(checklist, loop.caps), ...(!maker && { turns: 0 }) },
    continues: earlier?.state.info.runId ?? null,
    items: (checklist?.items ?? []).map(({ id, title, ticked }) => ({
      id,
      title,
      status: ticked ? 'accepted' : 'open',
      branch: earlier?.state.items.find((item) => item.id === id)?.branch,
    })),
  };
}

function defaultGoal(conditions: readonly Condition[]): string {
  if (conditions.some(({ kind }) => kind !== 'run')) return 'Make every condition hold.';
  return `Make ${conditions.map(({ name }) => name).join(' and ')} pass.`;
}
