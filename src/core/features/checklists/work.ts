import type { Condition } from '../../config/schema.ts';
import { type Checked, prove, recordCheck } from '../../engine/check/check.ts';
import type { Run } from '../../engine/run.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { type Checklist, conditionFor } from './checklist.ts';
import { writeList } from './list-file.ts';
import { acceptItem, parkItem, reasonToPark } from './settle.ts';

/** These are about the whole of the work, and wait for the last item. */
const FINAL_KINDS = new Set<Condition['kind']>(['checklist', 'judge', 'signal', 'regression']);
/**
 * An item is held to the commands of this many accepted before it, or a list's time would grow with its square.
 * All of them are run again before the run is done.
 */
const HELD_TO_LATEST = 12;

/** The first open item that waits for no other. */
export function nextItem({ checklist, record }: Run): ListItem | undefined {
  const statuses = new Map(record.state.items.map(({ id, status }) => [id, status]));
  const isReady = ({ id, dependsOn }: ListItem) =>
    statuses.get(id) === 'open' && dependsOn.every((other) => statuses.get(other) === 'accepted');
  return checklist?.items.find(isReady);
}

/** An item is accepted when its own condition holds and nothing that passed has broken. */
export function checkItem(run: Run, turn: number, item: ListItem): Promise<Checked> {
  const checklist = run.checklist as Checklist;
  const { loop } = run.guard;
  const own = conditionFor(checklist, item);

  return recordCheck(run, turn, async () => {
    await writeList(run, checklist);
    const earlier = checklist.proven.slice(-HELD_TO_LATEST);
    const conditions = [own, ...loop.done.filter(({ kind }) => !FINAL_KINDS.has(kind)), ...earlier];
    const required = (result: Evaluated) =>
      result.condition === own || result.status === 'holds' || hasBroken(checklist, result);
    const checked = await prove(run, turn, { conditions, required });
    if (!checked.holds) {
      const reason = reasonToPark(run, item, checked);
      return reason ? { ...checked, settled: await parkItem(run, checklist, item, reason) } : checked;
    }

    const settled = await acceptItem(run, checklist, item);
    checklist.standing = checked.evaluated;
    if (own.kind === 'run') checklist.proven.push(own);
    if (run.record.state.items.some(({ status }) => status !== 'accepted'))
      return { ...checked, holds: false, settled };
    const last = await prove(run, turn, { conditions: [...loop.done, ...checklist.proven] });
    return {
      ...last,
      findings: [...checked.findings.filter(({ kind }) => kind === 'approved'), ...last.findings],
      settled,
    };
  });
}

/** A suite that was red already may stay red, but not with other tests. */
function hasBroken({ standing }: Checklist, now: Evaluated): boolean {
  const before = standing.find(({ condition }) => condition.name === now.condition.name);
  if (!before) return false;
  if (before.status === 'holds') return true;
  if (!before.tests?.passed) return false;
  const known = new Set(before.tests.failures.map(({ name }) => name));
  const hasNewFailure = !before.tests.partial && now.tests?.failures.some(({ name }) => !known.has(name));
  return !now.tests || now.tests.passed < before.tests.passed || hasNewFailure === true;
}
