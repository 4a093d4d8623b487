import { relative } from 'node:path';
import { listLoops, whereToGetLoops } from '../../core/config/files.ts';
import { toneOf } from '../../core/present/terminal/style.ts';
import { oneLine, table } from '../../core/present/terminal/text.ts';
import { listRuns } from '../../core/store/history.ts';
import { describeOutcome } from '../chosen-run.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder, root } from '../place.ts';

/** How far back a loop's last run is looked for. */
const RECENT_RUNS = 200;
const HEADINGS = ['Loop', 'File', 'Last run'];

export default function list({ json }: { json?: boolean }): number {
  const loops = listLoops(folder);
  if (json) printJson(loops);
  else if (loops.length === 0) printLines([oneLine(`No loops here. ${whereToGetLoops(folder)}`)]);
  else {
    const runs = listRuns(root, { folder, limit: RECENT_RUNS });
    const rows = loops.map(({ name, file, personal }) => {
      const last = runs.find(({ loopFile }) => loopFile === file);
      const outcome = last ? style.paint(toneOf(last.outcome), describeOutcome(last)) : '-';
      return [oneLine(name), oneLine(personal ? `${file} (personal)` : relative(folder, file)), outcome];
    });
    printLines(table([HEADINGS.map((heading) => style.paint('dim', heading)), ...rows]));
  }
  return 0;
}
