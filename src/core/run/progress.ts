import type { Evaluated } from '../conditions/kind.ts';
import type { StallKind, TurnOutcome } from '../model/events.ts';
import { clip, listSome, plural } from '../model/format.ts';
import type { RunState } from '../model/state.ts';
import { fingerprint } from '../readers/fingerprint.ts';
import { total } from '../readers/report.ts';
import type { Checked } from './check/check.ts';

/** By condition: the best that it has ever been in this run. Getting back to an old best is not progress. */
export type Best = Map<string, Marks>;

interface Marks {
  held: boolean;
  score?: number;
  outputs: Set<string>;
  tests?: { passed: number; total: number; unmet: number; unloaded: number };
  /** The original tests that have failed and never passed, and the furthest line that each has reached. */
  failing: Map<string, number>;
  fixed: Set<string>;
}

type Progress = Pick<TurnOutcome, 'progress' | 'summary' | 'stallKind' | 'stall'>;

/** Compares a check with the best so far, and raises the marks. Effort is not progress. */
export function judgeProgress(best: Best, state: RunState, checked: Checked): Progress {
  const seen = checked.evaluated.map((evaluated) => raiseMarks(best, evaluated, checked));
  const gains = checked.settled ? [checked.settled.summary] : seen.flatMap(({ gain }) => gain ?? []);
  if (checked.settled?.status === 'parked') return { progress: 'none', summary: gains.join(), stall: 0 };
  if (gains.length > 0) return { progress: 'better', summary: gains.slice(0, 3).join('; '), stall: 0 };

  const stallKind = kindOfStall(state);
  if (stallKind === 'same-failure' && seen.some(({ isNew }) => isNew)) {
    return { progress: 'new', summary: 'a failure not seen before', stall: state.stall };
  }
  const summary = {
    'no-change': 'nothing changed',
    'back-and-forth': 'back to an earlier version',
    'same-failure': 'no better than before',
  }[stallKind];
  return { progress: 'none', summary, stallKind, stall: state.stall + 1 };
}

export function raiseMarks(best: Best, evaluated: Evaluated, checked: Checked): { gain?: string; isNew: boolean } {
  const { condition, status, score, execution, quick } = evaluated;
  const key = JSON.stringify([condition.name, quick]);
  const marks: Marks = best.get(key) ?? { held: false, outputs: new Set(), failing: new Map(), fixed: new Set() };
  const isFirst = !best.has(key);
  best.set(key, marks);

  const gains = [
    raiseTests(marks, evaluated, checked),
    status === 'holds' && !marks.held && `${condition.name} holds`,
    score !== undefined && score > (marks.score ?? -Infinity) && !isFirst && `${condition.name}: ${evaluated.summary}`,
    isFirst &&
      !quick &&
      best.has(JSON.stringify([condition.name, true])) &&
      `${condition.name} gets past its quick check`,
  ];
  marks.held ||= status === 'holds';
  if (score !== undefined) marks.score = Math.max(score, marks.score ?? score);

  const countsNothing = marks.score === undefined && !marks.tests?.total && !marks.held;
  const output = countsNothing && execution && !evaluated.unproven ? fingerprint(execution.output) : undefined;
  const isNew = output !== undefined && !marks.outputs.has(output);
  if (output !== undefined) marks.outputs.add(output);
  return { gain: gains.find((gain) => typeof gain === 'string'), isNew: isNew && !isFirst };
}

function raiseTests(marks: Marks, { tests, condition }: Evaluated, checked: Checked): string | undefined {
  if (!tests || tests.unfinished) return undefined;
  const before = marks.tests;
  // Skipping or deleting a failing test must not look like fixing it.
  const whole = !tests.partial && total(tests) >= (before?.total ?? 0);
  const now = {
    passed: tests.passed,
    total: total(tests),
    unmet: whole ? tests.failed + tests.skipped : Infinity,
    unloaded: tests.partial ? Math.max(0, tests.failures.length - tests.failed) : 0,
  };
  const morePass = now.passed > (before?.passed ?? 0) || tests.counted === false;
  const statuses = new Map(tests.cases.map(({ name, status }) => [name, status]));
  const stillFailing = new Set(tests.cases.filter(({ status }) => status === 'failed').map(({ name }) => name));
  const passes = (name: string) =>
    tests.namesPasses ? statuses.get(name) === 'passed' : morePass && !statuses.has(name);
  const fixed = [...marks.failing.keys()].filter((name) => !stillFailing.has(name) && passes(name));
  for (const name of fixed) marks.failing.delete(name);
  for (const name of fixed) marks.fixed.add(name);
  for (const [name, status] of statuses) if (status === 'passed' && !stillFailing.has(name)) marks.fixed.add(name);

  const further: string[] = [];
  for (const { name, file, line = 0 } of tests.failures) {
    if (!stillFailing.has(name) || marks.fixed.has(name) || checked.isEdited(condition, file)) continue;
    if (line > (marks.failing.get(name) || Infinity)) further.push(name);
    marks.failing.set(name, Math.max(line, marks.failing.get(name) ?? 0));
  }
  marks.tests = {
    passed: Math.max(now.passed, before?.passed ?? 0),
    total: checked.isEdited(condition)
      ? (before?.total ?? now.total) || now.total
      : Math.max(now.total, before?.total ?? 0),
    unmet: Math.min(now.unmet, before?.unmet ?? Infinity),
    unloaded: Math.min(now.unloaded, before?.unloaded ?? Infinity),
  };

  const names = (list: string[]) =>
    listSome(
      list.map((name) => clip(name, 80)),
      2,
    );
  if (fixed.length > 0) return `${names(fixed)} ${fixed.length === 1 ? 'passes' : 'pass'} for the first time`;
  if (further.length > 0) return `${names(further)} gets further`;
  if (tests.passed + tests.failed === 0) return undefined;
  if (!before?.total || now.unloaded < before.unloaded) return `${condition.name} runs tests that it did not`;
  return now.unmet < before.unmet && morePass ? `down to ${plural(tests.failed, 'failing test')}` : undefined;
}

function kindOfStall({ turns }: RunState): StallKind {
  const maker = turns.at(-1)?.maker;
  if (!maker || maker.changes.count === 0) return 'no-change';
  const isOld = turns
    .slice(0, -1)
    .some((turn) => turn.before === maker.snapshot || turn.maker?.snapshot === maker.snapshot);
  return isOld ? 'back-and-forth' : 'same-failure';
}
