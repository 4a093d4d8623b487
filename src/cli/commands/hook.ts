import { hookedAgent } from '../../core/features/hooks/guard/agents.ts';
import { describeGuard, disableGuard, enableGuard } from '../../core/features/hooks/guard/enable.ts';
import { guardedFolders } from '../../core/features/hooks/guard/guarded-folders.ts';
import { printLines } from '../output.ts';
import { folder, self } from '../place.ts';

export function hookStatus(): void {
  const guard = guardedFolders().find((each) => each.folder === folder);
  printLines(guard ? describeGuard(guard) : ['No agent is guarded here. `donewhen hook enable` changes that.']);
}

export async function enableHook(name: string | undefined, { agent }: { agent?: string }): Promise<void> {
  const { guard, files } = await enableGuard({ folder, name, agent, self });
  printLines([
    ...describeGuard(guard),
    ...files.map((file) => `The hook is in ${file}.`),
    ...(guard.agents.includes('codex') ? ["Codex's config.toml marks it as trusted."] : []),
    'This applies to conversations that you start from now on. `donewhen hook disable` turns it off.',
  ]);
}

export function disableHook({ agent }: { agent?: string }): void {
  const titles = disableGuard(folder, agent).map((name) => hookedAgent(name).title);
  printLines([titles.length > 0 ? `No longer guarding ${titles.join(', ')} here.` : 'Nothing was guarded here.']);
}
