import { plural } from '../../core/model/format.ts';
import type { Span } from '../../core/model/page.ts';
import { revealControls } from '../../core/model/readable.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { describeChanges, spanOf } from '../../core/model/report.ts';
import { changedFileLines, paintPatchLine } from '../../core/present/terminal/changes.ts';
import { readRun } from '../../core/store/journal.ts';
import { exactPatch } from '../../core/workspace/objects/diffs.ts';
import { readSnapshots } from '../../core/workspace/reader.ts';
import { chosenRun } from '../chosen-run.ts';
import { printExactly, printLines, style, warn } from '../output.ts';
import { root } from '../place.ts';

export default async function diff(
  id: string | undefined,
  { turn, stat }: { turn?: number; stat?: boolean },
): Promise<number> {
  const { from, to } = chosenSpan(id, turn);
  if (from === to) warn('No files changed.');
  else if (stat) {
    const changes = await readSnapshots(root).summarize(from, to);
    printLines([...changedFileLines(changes, style), describeChanges(changes)]);
  } else if (process.stdout.isTTY) {
    const { text, truncated } = await readSnapshots(root).patch(from, to);
    const lines = revealControls(text.replaceAll('\r\n', '\n').trimEnd()).split('\n');
    printLines(lines.map((line) => paintPatchLine(line, style)));
    if (truncated) warn('The patch is too long for a terminal. Redirect it to a file to get all of it.');
  } else printExactly(await exactPatch(root, from, to));
  return 0;
}

function chosenSpan(id: string | undefined, turn: number | undefined): Span {
  const { runId, runFolder } = chosenRun(id);
  const state = readRun(runFolder);
  const span = state && spanOf(state, turn);
  if (span) return span;
  if (!state || turn === undefined) throw new Refusal('no-snapshot', `Run ${runId} has taken no snapshot.`);
  const turns = state.turns.length;
  if (turn >= 1 && turn <= turns) throw new Refusal('no-snapshot', `Turn ${turn} of run ${runId} has not finished.`);
  throw new Refusal('no-turn', `Run ${runId} has no turn ${turn}: it has ${plural(turns, 'turn')}, counted from 1.`);
}
