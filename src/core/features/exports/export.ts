import { listLoops } from '../../config/files.ts';
import { resolveLoop } from '../../config/flags.ts';
import { loadLoop } from '../../config/load.ts';
import { listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';

export type ExportFormat = 'goal' | 'checker' | 'github';

/**
 * The named loops in another tool's terms. With no name, a workflow has the folder's scheduled loops, or else all
 * of them; the other formats take its only loop, or else its tests.
 */
export async function exportLoops(folder: string, format: ExportFormat, names: string[]): Promise<string> {
  const own = listLoops(folder).filter(({ personal }) => !personal);
  const chosen = names.length > 0 ? [...new Set(names)] : own.map(({ name }) => name);
  if (format === 'github') {
    const loops = await Promise.all(chosen.map((name) => loadLoop(folder, name)));
    const scheduled = loops.filter(({ schedule }) => schedule);
    const { exportGithub } = await import('./github.ts');
    return exportGithub(folder, names.length === 0 && scheduled.length > 0 ? scheduled : loops);
  }
  if (chosen.length > 1) throw new Refusal('usage', `Name the one loop to export: ${listSome(chosen, 10)}.`);
  const { loop } = await resolveLoop(folder, chosen[0], {});
  if (format === 'goal') return (await import('./goal.ts')).exportGoal(loop);
  return (await import('./checker.ts')).exportChecker(loop);
}
