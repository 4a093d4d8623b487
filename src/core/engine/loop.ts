// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import { checkItem, nextItem } from '../features/checklists/work.ts';
import type { Member } from './agents.ts';
import { checkWork } from './check/check.ts';
import { type Decision, decide } from './decide.ts';
import { make } from './make.ts';
import { pauseIfAsked } from './pause.ts';
import { judgeProgress } from './progress.ts';
import type { Run } from './run.ts';

/** Takes turns until there is a verdict. The first check has been made. */
export async function loopUntilDecided(run: Run, maker: Member): Promise<Decision> {
  const { record, control } = run;
  for (;;) {
    const decision = decide(record.state, control.pressure());
    if (decision) return decision;
    if (!(await pauseIfAsked(run))) await takeTurn(run, maker, record.state.turns.length + 1);
  }
}

/** Prompt the maker, check its work, and see whether that was progress. */
async function takeTurn(run: Run, member: Member, turn: number): Promise<void> {
  const { record, control } = run;
  const item = nextItem(run);
  record.append({ type: 'turn.started', turn, snapshot: run.files.tree, item: item?.id });

  const maker = await make(run, member, turn, item);
  record.append({ type: 'maker.ended', turn, ...maker });
  const neverBegan = maker.fault && maker.fault.kind !== 'crash' && maker.changes.count === 0;
  if (control.cancelled.aborted || neverBegan) return;

  const checked = item ? await checkItem(run, turn, item) : await checkWork(run, turn);
  const progress = judgeProgress(run.best, record.state, checked);
  record.append({ type: 'turn.ended', turn, ...progress, snapshot: run.files.tree, workMs: control.workMs() });
}
