import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { reportHtml, reportMarkdown } from '../../core/features/report/export.ts';
import { clip, formatMinute, formatSpend, plural } from '../../core/model/format.ts';
import { runTitle } from '../../core/model/outcome.ts';
import { revealControls } from '../../core/model/readable.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { describeChanges } from '../../core/model/report.ts';
import { type Span, spanOf } from '../../core/model/spans.ts';
import { changedFileLines, paintPatchLine } from '../../core/present/terminal/changes.ts';
import { toneOf } from '../../core/present/terminal/style.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import { followRun } from '../../core/store/follow.ts';
import { listRuns, type RunRecord } from '../../core/store/history.ts';
import { readRun } from '../../core/store/journal.ts';
import { exactPatch } from '../../core/workspace/objects/diffs.ts';
import { readSnapshots } from '../../core/workspace/reader.ts';
import { chosenRun, describeOutcome } from '../chosen-run.ts';
import { jsonView, textView } from '../live-run.ts';
import { print, printExactly, printJson, printLines, printTable, style, warn } from '../output.ts';
import { distFolder, root } from '../place.ts';

const SCREENFUL = 20;
const HEADINGS = ['Run', 'Started', 'Loop', 'Outcome', 'Turns', 'Cost'];

export function history({ limit, json }: { limit?: number; json?: boolean }): void {
  if (json) {
    printJson(listRuns(root, { limit }));
    return;
  }
  const most = limit ?? SCREENFUL;
  const records = listRuns(root, { limit: most + 1 });
  if (records.length === 0) printLines(['No runs yet. Start one with `donewhen run`.']);
  else printTable(HEADINGS, records.slice(0, most).map(rowFor));
  if (records.length > most) printLines([style.paint('dim', 'There are older runs: raise --limit to see them.')]);
}

function rowFor(record: RunRecord): string[] {
  return [
    record.runId,
    formatMinute(record.startedAt),
    clip(oneLine(runTitle(record)), 32),
    style.paint(toneOf(record.outcome), describeOutcome(record)),
    String(record.turns),
    formatSpend(record),
  ];
}

export async function logs(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const { runFolder } = chosenRun(id);
  const readerGone = new AbortController();
  process.stdout.once('error', () => readerGone.abort());
  await followRun(runFolder, json ? jsonView() : textView(), readerGone.signal);
}

export async function diff(
  id: string | undefined,
  { turn, attempt, stat }: { turn?: number; attempt?: number; stat?: boolean },
): Promise<void> {
  const { from, to } = attempt === undefined ? chosenSpan(id, turn) : attemptSpan(id, attempt);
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

function attemptSpan(id: string | undefined, number: number): Span {
  const { runId, runFolder } = chosenRun(id);
  const attempt = readRun(runFolder)?.attempts?.find((each) => each.number === number);
  if (!attempt) throw new Refusal('no-attempt', `Run ${runId} has no attempt ${number}.`);
  if (!attempt.ending?.snapshot)
    throw new Refusal('no-snapshot', `Attempt ${number} of run ${runId} has not finished.`);
  return { from: attempt.from, to: attempt.ending.snapshot };
}

export async function report(id: string | undefined, { html }: { html?: string }): Promise<void> {
  const { runId } = chosenRun(id);
  if (html === undefined) {
    print(await reportMarkdown(root, runId));
    return;
  }
  const page = await reportHtml(root, runId, distFolder);
  try {
    mkdirSync(dirname(html), { recursive: true });
    writeFileSync(html, page);
  } catch (error) {
    throw new Refusal('cannot-write', `The report cannot be written to ${html}: ${(error as Error).message}`);
  }
  printLines([`Wrote ${resolve(html)}`]);
}
