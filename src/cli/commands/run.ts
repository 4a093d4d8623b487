import { type LoopFlags, resolveLoop } from '../../core/config/flags.ts';
import type { Loop } from '../../core/config/schema.ts';
import { startRun } from '../../core/features/start.ts';
import { type LiveOptions, showRun } from '../live-run.ts';
import { folder } from '../place.ts';

type Options = LiveOptions & LoopFlags & { worktree?: boolean; land?: Loop['land'] };

export default async function run(name: string | undefined, options: Options): Promise<number> {
  const { loop, detected } = await resolveLoop(folder, name, options);
  const { worktree = loop.worktree, land = loop.land } = options;
  return showRun(options, (wiring) => startRun({ folder, loop: { ...loop, worktree, land }, detected, ...wiring }));
}
