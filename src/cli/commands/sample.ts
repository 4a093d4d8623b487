import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportHtml } from '../../core/features/report/export.ts';
import { copySample } from '../../core/features/sample.ts';
import { startRun } from '../../core/features/start.ts';
import { beside } from '../../core/present/terminal/style.ts';
import { runFolder } from '../../core/store/paths.ts';
import { showRun } from '../live-run.ts';
import { printLines, style } from '../output.ts';
import { distFolder, mediaFolder, self } from '../place.ts';

export default async function sample(options: { agent?: string; into?: string; run: boolean }): Promise<number> {
  const { folder, loop } = await copySample({ mediaFolder, ...options });
  if (!options.run) {
    printLines([folder]);
    return 0;
  }
  if (!options.agent) {
    const label = 'The maker in this sample is a script, not a model. The tests, checks and verdict are real.';
    printLines([...style.fit(label, 0), '']);
  }
  return showRun({}, async (wiring) => {
    const state = await startRun({ folder, loop, ...wiring });
    const { root, runId } = state.info;
    const report = join(runFolder(root, runId), 'report.html');
    writeFileSync(report, await reportHtml(root, runId, distFolder));
    printLines([
      ...beside(style, 'Copy', [folder, style.paint('dim', howToUseTheCopy())]),
      ...beside(style, 'Report', [report]),
    ]);
    return state;
  });
}

/** Someone who came by `npm start` has no `donewhen` on their PATH. */
function howToUseTheCopy(): string {
  const spelled = process.env.npm_lifecycle_event === 'start' ? `, with \`node ${self[1]}\` for \`donewhen\`` : '';
  return `The commands above work there${spelled}.`;
}
