import { clip, formatMinute, formatSpend } from '../../core/model/format.ts';
import { toneOf } from '../../core/present/terminal/style.ts';
import { oneLine, table } from '../../core/present/terminal/text.ts';
import { listRuns, type RunRecord } from '../../core/store/history.ts';
import { describeOutcome } from '../chosen-run.ts';
import { printJson, printLines, style } from '../output.ts';
import { root } from '../place.ts';

const SCREENFUL = 20;
const HEADINGS = ['Run', 'Started', 'Loop', 'Outcome', 'Turns', 'Cost'];

export default function history({ limit, json }: { limit?: number; json?: boolean }): number {
  if (json) {
    printJson(listRuns(root, { limit }));
    return 0;
  }
  const most = limit ?? SCREENFUL;
  const records = listRuns(root, { limit: most + 1 });
  const rows = [HEADINGS.map((heading) => style.paint('dim', heading)), ...records.slice(0, most).map(rowFor)];
  const more = records.length > most ? [style.paint('dim', 'There are older runs: raise --limit to see them.')] : [];
  printLines(records.length > 0 ? [...table(rows), ...more] : ['No runs yet. Start one with `donewhen run`.']);
  return 0;
}

function rowFor(record: RunRecord): string[] {
  return [
    record.runId,
    formatMinute(record.startedAt),
    clip(oneLine(record.loop), 24),
    style.paint(toneOf(record.outcome), describeOutcome(record)),
    String(record.turns),
    formatSpend(record),
  ];
}
