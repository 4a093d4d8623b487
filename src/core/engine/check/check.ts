import { join } from 'node:path';
import type { Condition } from '../../config/schema.ts';
// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import { writeList } from '../../features/checklists/list-file.ts';
import type { Check, Finding } from '../../model/check.ts';
import type { Item } from '../../model/events.ts';
import { pathInRoot } from '../../process/path-in-root.ts';
import { digest } from '../../proof/conditions/digest.ts';
import { evaluateAll, type Occasion } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { folderOf } from '../../proof/conditions/paths.ts';
import { roleByName } from '../../proof/originals/roles.ts';
import { type Examination, examine } from '../../proof/prove.ts';
import { makeFolder } from '../../store/files.ts';
import { turnFolder } from '../../store/paths.ts';
import { snapshot } from '../files.ts';
import type { Run } from '../run.ts';
import { isOpposed, review } from './review.ts';
import { againIfFilesMove, swapFor } from './swap.ts';

export interface Checked {
  holds: boolean;
  evaluated: Evaluated[];
  findings: Finding[];
  /** Whether this turn changed this file, as a condition's output names it; without one, any test file. */
  isEdited(condition: Condition, file?: string): boolean;
  /** The checklist item that this check settled. */
  settled?: { status: Item['status']; summary: string };
}

export interface Demands {
  conditions: readonly Condition[];
  /** Which results must hold. The others are only reported. */
  required?(result: Evaluated): boolean;
  /** May change its mind about the conditions once their commands have run. */
  revise?(results: Evaluated[]): Evaluated[];
}

/** Checks the loop's conditions, with the commands of the checklist items that have been accepted, and records it. */
export async function checkWork(run: Run, turn: number, revise?: Demands['revise']): Promise<Checked> {
  const { checklist, guard } = run;
  if (checklist) await writeList(run, checklist);
  const conditions = [...guard.loop.done, ...(checklist?.proven ?? [])];
  const checked = await recordCheck(run, turn, () => prove(run, turn, { conditions, revise }));
  if (checklist) checklist.standing = checked.evaluated;
  return checked;
}

export async function recordCheck(run: Run, turn: number, check: () => Promise<Checked>): Promise<Checked> {
  const { record, control, guard, runFolder } = run;
  const started = control.workMs();
  record.append({ type: 'check.started', turn });
  const checked = await check();
  const conditions = checked.evaluated.map((each) => digest(each, guard.site, runFolder));
  const result: Check = {
    holds: checked.holds,
    conditions,
    findings: checked.findings,
    ms: control.workMs() - started,
  };
  record.append({ type: 'check.ended', turn, ...result });
  return checked;
}

/** The commands; if they pass, the guard; if that is content, the checker. */
export function prove(
  run: Run,
  turn: number,
  { conditions, required = () => true, revise }: Demands,
): Promise<Checked> {
  const { guard } = run;
  const occasion = occasionFor(run, turn);
  const examineFiles = async () => {
    const checked = run.files.tree;
    const startedAt = Date.now();
    const raw = await evaluateAll(conditions, guard.site, occasion);
    const results = revise?.(raw) ?? raw;
    await snapshot(run, 'tools');

    const trial = { guard, startedAt, checked, now: run.files, evaluateWith: swapFor(run, occasion) };
    return { results, examined: await examine(trial, results.filter(required)) };
  };
  return againIfFilesMove(run, async () => {
    let { results, examined } = await examineFiles();
    let verdict = await review(run, turn, examined);
    // A review takes a while, and a `command` checker can write. A pass must be true of the files as they are after it.
    if (verdict !== examined && passes(verdict) && (await haveMoved(run))) {
      ({ results, examined } = await examineFiles());
      if (isOpposed(examined)) verdict = examined;
    }
    const { evaluated, findings } = verdict;
    const all = results.map((result) => evaluated.find(({ condition }) => condition === result.condition) ?? result);
    return { holds: passes(verdict), evaluated: all, findings, isEdited: await editedFiles(run) };
  });
}

function occasionFor({ record, control, runFolder }: Run, turn: number): Occasion {
  const folder = turnFolder(runFolder, turn);
  makeFolder(folder);
  const series = Date.now().toString(36).slice(-4);
  let count = 0;
  return {
    signal: control.stopsAfter(turn === 0 ? 0 : graceFor(record.state.firstCheck?.ms ?? 0)),
    message: record.state.turns.at(-1)?.maker?.message ?? '',
    nextLog: () => join(folder, `check-${++count}-${series}.log`),
  };
}

function passes({ evaluated, findings }: Examination): boolean {
  return evaluated.every(({ status }) => status === 'holds') && !findings.some(({ blocks }) => blocks);
}

async function haveMoved(run: Run): Promise<boolean> {
  const { tree } = run.files;
  await snapshot(run, 'tools');
  return run.files.tree !== tree;
}

/** The files of a turn that the time cap cut short still get their check, and a second one on the originals. */
function graceFor(firstCheckMs: number): number {
  return Math.min(10_000 + 4 * firstCheckMs, 10 * 60_000);
}

async function editedFiles({ guard, files, record }: Run): Promise<Checked['isEdited']> {
  const before = record.state.turns.at(-1)?.before;
  const edited = before ? (await guard.snapshots.compare(before, files.tree)).map(({ path }) => path) : [];
  const anyTest = edited.some((path) => roleByName(path) === 'test');
  return (condition, file) => {
    if (!file) return anyTest;
    const path = pathInRoot(guard.site.root, folderOf(condition, guard.site), file);
    // Some runners print a path from a package's folder rather than from where they were started.
    return edited.some((each) => each === path || each.endsWith(`/${file}`));
  };
}
