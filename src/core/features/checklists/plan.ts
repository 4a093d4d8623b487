import type { Condition, Loop } from '../../config/schema.ts';
import { proveFiles } from '../../engine/check/check.ts';
import type { Checked } from '../../engine/check/checked.ts';
import { plainPlan } from '../../engine/loop.ts';
import type { Attempt, Plan, Run, Task } from '../../engine/run.ts';
import { baseOf } from '../../engine/run.ts';
import type { Base } from '../../proof/base.ts';
import type { Comparison } from '../../proof/comparison.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Observer } from '../../proof/observations.ts';
import type { Checklist } from './checklist.ts';
import { capsFor, conditionFor, openChecklist } from './checklist.ts';
import { followList } from './list-edits.ts';
import { writeList } from './list-file.ts';
import { acceptItem, parkItem, reasonToPark } from './settle.ts';

/** These are about the whole of the work, and wait for the last item. */
const FINAL_KINDS = new Set<Condition['kind']>(['checklist', 'judge', 'signal', 'regression']);
/**
 * An item is held to the commands of this many accepted before it, or a list's time would grow with its square.
 * All of them are run again before the run is done.
 */
const HELD_TO_LATEST = 12;

/** One item a turn, for a loop that has a checklist. */
export async function checklistPlan(base: Base, hasChecker: boolean): Promise<Plan | undefined> {
  const checklist = await openChecklist(base, hasChecker);
  if (!checklist) return undefined;
  const { items, condition, branch } = checklist;
  return {
    goal: [`Work through ${condition.path}.`, checklist.description].filter(Boolean).join('\n\n'),
    caps: capsFor(checklist, base.loop.caps),
    items: items.map(({ id, title, ticked }) => ({ id, title, status: ticked ? 'accepted' : 'open' })),
    taskConditions: items.map((item) => conditionFor(checklist, item)),
    branch,
    listPath: checklist.path,
    nextTask: ({ run }, taken) => nextTask(run, checklist, taken),
    check: (attempt, turn) => checkAll(attempt, turn, checklist),
  };
}

/**
 * For `verify`, which writes nothing and cannot know who ticked what. The items are those of the base, and each that
 * was open there, or has a command, must meet its own condition.
 */
export async function verifiedChecklistPlan(base: Base, hasChecker: boolean): Promise<Plan | undefined> {
  const checklist = await openChecklist(base, hasChecker);
  if (!checklist) return undefined;
  const items = checklist.items.filter(({ ticked, command }) => !ticked || command);
  const conditions = [...base.loop.done, ...items.map((item) => conditionFor(checklist, item))];
  return { ...plainPlan(base.loop), check: (attempt, turn) => proveFiles(attempt, turn, { conditions }) };
}

/** The first open item that waits for no other. */
function nextTask({ record, loop }: Run, checklist: Checklist, taken?: ReadonlySet<string>): Task | undefined {
  const statuses = new Map(record.state.items.map(({ id, status }) => [id, status]));
  const isReady = ({ id, dependsOn }: ListItem) =>
    statuses.get(id) === 'open' && !taken?.has(id) && dependsOn.every((other) => statuses.get(other) === 'accepted');
  const item = checklist.items.find(isReady);
  if (!item) return undefined;
  return {
    id: item.id,
    description: describeItem(loop, checklist, item),
    conditions: [conditionFor(checklist, item)],
    check: (attempt, turn) => checkItem(attempt, turn, checklist, item),
  };
}

function describeItem({ done }: Loop, { condition }: Checklist, { title, text }: ListItem): string {
  const others = done.flatMap((each) => ('command' in each ? [`\`${each.command}\``] : []));
  const unbroken = `Nothing that passes now may break${others.length > 0 ? ` (${others.join(', ')})` : ''}.`;
  const body = text.startsWith(title) ? text : `${title}\n${text.slice(text.indexOf('\n') + 1 || text.length)}`;
  return `${body.trim()}\n\nDo this item and no other. ${unbroken} Leave ${condition.path} alone: Donewhen ticks it.`;
}

async function checkAll(attempt: Attempt, turn: number, checklist: Checklist): Promise<Checked> {
  const { run } = attempt;
  await writeList(attempt, checklist);
  const checked = await proveFiles(attempt, turn, {
    conditions: [...run.loop.done, ...acceptedCommands(run, checklist)],
  });
  // The person may have added a task during the check.
  if (!checked.holds) await followList(attempt, checklist);
  return checked;
}

/** An item is accepted when its own condition holds and nothing that passed has broken. */
async function checkItem(attempt: Attempt, turn: number, checklist: Checklist, item: ListItem): Promise<Checked> {
  const { run } = attempt;
  await writeList(attempt, checklist);
  const own = conditionFor(checklist, item);
  const shared = run.loop.done.filter(({ kind }) => !FINAL_KINDS.has(kind));
  const checked = await proveFiles(attempt, turn, {
    conditions: [own, ...shared, ...acceptedCommands(run, checklist).slice(-HELD_TO_LATEST)],
    item: item.text,
    first: own,
    isLastTry: run.record.state.turns.filter((each) => each.item === item.id).length >= run.caps.retries,
    async mayFail(condition) {
      const before = await observedOnAcceptedWork(
        { base: baseOf(attempt), observer: run.observations },
        checklist,
        condition,
      );
      if (condition === own || before?.status === 'holds') return [];
      return before?.tests?.passed && !before.tests.partial ? before.tests.failures : undefined;
    },
    isRequired: async (result, comparison) => result.condition === own || hasBroken(comparison, checklist, result),
  });

  const { question, changes } = run.record.state.turns.findLast((each) => each.item === item.id)?.maker ?? {};
  // The checker's word alone does not outweigh a maker that did nothing, and says that it could not.
  const isGivenUp = !item.command && question !== undefined && changes?.count === 0;
  if (!checked.holds || isGivenUp) {
    const reason = reasonToPark(run, item, checked);
    return { ...checked, holds: false, settled: reason ? await parkItem(attempt, checklist, item, reason) : undefined };
  }
  const settled = await acceptItem(attempt, checklist, item, checked);
  if (run.record.state.items.some(({ status }) => status !== 'accepted')) return { ...checked, holds: false, settled };
  const last = await checkAll(attempt, turn, checklist);
  const approvals = checked.findings.filter(({ kind }) => kind === 'approved');
  return { ...last, findings: [...approvals, ...last.findings], settled };
}

/** The own commands of ticked items, whoever ticked them. They must all pass in the end. */
function acceptedCommands({ record }: Run, checklist: Checklist): Condition[] {
  const accepted = new Set(record.state.items.filter(({ status }) => status === 'accepted').map(({ id }) => id));
  return checklist.items
    .filter(({ id, command }) => command && accepted.has(id))
    .map((item) => conditionFor(checklist, item));
}

/** Tests that failed on the accepted work may still fail. No other test may. */
async function hasBroken(comparison: Comparison, checklist: Checklist, now: Evaluated): Promise<boolean> {
  const { base, observer } = comparison;
  const before =
    (await observedOnAcceptedWork(comparison, checklist, now.condition)) ??
    (await observer.observe(base.accepted, [now.condition]))[0];
  if (before?.status === 'holds') return true;
  if (!before?.tests?.passed) return false;
  const known = new Set(before.tests.failures.map(({ name }) => name));
  const hasNewFailure = !before.tests.partial && now.tests?.failures.some(({ name }) => !known.has(name));
  return !now.tests || now.tests.passed < before.tests.passed || hasNewFailure === true;
}

/** The accepted tree is mostly one that has been observed, but for a tick. */
async function observedOnAcceptedWork(
  { base, observer }: { base: Base; observer: Pick<Observer, 'history'> },
  { path }: Checklist,
  condition: Condition,
) {
  for (const observation of observer
    .history(condition)
    .filter(({ inherited }) => !inherited)
    .reverse()) {
    for (const tree of new Set([observation.left ?? observation.tree, observation.tree])) {
      if ((await base.snapshots.compare(tree, base.accepted)).every((change) => change.path === path))
        return observation;
    }
  }
  return undefined;
}
