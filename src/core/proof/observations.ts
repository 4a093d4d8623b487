import { join } from 'node:path';
import type { Condition } from '../config/schema.ts';
import type { Failure } from '../model/check.ts';
import type { ChosenTest } from '../project/narrowing/runners.ts';
import type { TestReport } from '../readers/report.ts';
import { appendLines, tailLines } from '../store/json-lines.ts';
import type { Evaluated } from './conditions/kind.ts';

/** What one condition did on one tree. Observations are the only memory of test results. */
export interface Observation extends Pick<Evaluated, 'status' | 'doubt' | 'quick' | 'narrowed' | 'tests'> {
  /** The condition, as `keyOf` names it. */
  key: string;
  tree: string;
  /** The tree that its command left behind, if it ran where a snapshot was then taken. */
  left?: string;
  /** The base at the time. A person's edit makes a new base, in which they may have added or removed tests. */
  base: string;
  /** It comes from an earlier run, so a service or an installed package may rightly have changed since. */
  inherited?: boolean;
  /** Each of a linter's problems, as `problemKey` names it. */
  problems?: string[];
  /** How long its command took, and when it was recorded. */
  ms?: number;
  at?: number;
}

/** A command that takes this long is worth narrowing, and silence while it runs would look like a hang. */
export const SLOW_MS = 5000;

export interface Observer {
  /**
   * Evaluates the conditions on the tree, and adds the results to the history. With `tests` it runs afresh, also on the
   * candidate: only those where it can, which gives a `narrowed` result, and else the whole command.
   */
  observe(tree: string, conditions: readonly Condition[], tests?: readonly ChosenTest[]): Promise<Evaluated[]>;
  /** Not if the command is quick anyway. */
  mayNarrow(condition: Condition): boolean;
  /** Only these tests, or what is known of them. Nothing if the command cannot be narrowed, or might run them otherwise too. */
  observeSome(tree: string, condition: Condition, tests: readonly ChosenTest[]): Promise<Evaluated | undefined>;
  /** The runs of the whole command, oldest first. */
  history(condition: Condition): readonly Observation[];
}

export interface ObservationLog extends Pick<Observer, 'history'> {
  /** The runs of only some tests, oldest first. */
  partialRuns(condition: Condition): readonly Observation[];
  add(where: Pick<Observation, 'tree' | 'left' | 'base'>, results: readonly Evaluated[]): void;
  /** Takes an earlier run's observation for one of this run's own. */
  adopt(observation: Observation): void;
  close(): void;
}

/** What is known of a command holds under any name, and in any loop. Coverage gets its own key. */
export function keyOf(condition: Condition): string {
  if (!('command' in condition)) return condition.name;
  const key = JSON.stringify([condition.cwd ?? '.', condition.command]);
  return condition.kind === 'coverage' ? `coverage ${key}` : key;
}

/** A linter's problem, without the line numbers that an edit above it would move. */
export function problemKey({ file, name, message }: Failure): string {
  return [file, name, message].join(' ').replace(/\d+/g, '#');
}

/** A command that really failed, and in this run. */
export function isOwnFailure({ status, doubt, inherited }: Observation): boolean {
  return status !== 'holds' && !doubt && !inherited;
}

/** The log stands beside the run's journal and not in it, because it lists tests by the thousand. */
export function openObservations(runFolder: string, inherited: Observation[]): ObservationLog {
  const file = appendLines(fileIn(runFolder));
  const byKey = Map.groupBy(inherited, ({ key }) => key);
  file.append(inherited);
  const adopt = (observation: Observation) => {
    byKey.set(observation.key, [...(byKey.get(observation.key) ?? []), observation]);
    file.append([observation]);
  };
  return {
    adopt,
    history: (condition) => byKey.get(keyOf(condition))?.filter(({ narrowed }) => !narrowed) ?? [],
    partialRuns: (condition) => byKey.get(keyOf(condition))?.filter(({ narrowed }) => narrowed) ?? [],
    add(where, results) {
      for (const { condition, status, doubt, quick, narrowed, tests, execution, tool, failures } of results) {
        if (!execution || execution.aborted) continue;
        const key = keyOf(condition);
        const problems = tool ? failures?.map(problemKey) : undefined;
        const result = { status, doubt, quick, narrowed, problems, ms: execution.ms, at: Date.now() };
        // A slow suite's pass is where the next run may start.
        const mayBeBase = where.tree === where.base || (status === 'holds' && !narrowed && execution.ms >= SLOW_MS);
        adopt({ ...where, key, ...result, tests: tests && shorten(tests, mayBeBase) });
      }
    },
    close: file.close,
  };
}

export function readObservations(runFolder: string): Observation[] {
  return tailLines<Observation>(fileIn(runFolder))().map(({ value }) => value);
}

/** Only a base keeps every passing test's name. Elsewhere one is enough to show that the runner prints them. */
function shorten(tests: TestReport, mayBeBase: boolean): TestReport {
  const firstPass = tests.cases.find(({ status }) => status === 'passed');
  return {
    ...tests,
    cases: tests.cases.filter((each) => mayBeBase || each.status !== 'passed' || each === firstPass),
    failures: tests.failures.map(({ name, file }) => ({ name, file, message: '' })),
  };
}

function fileIn(runFolder: string): string {
  return join(runFolder, 'observations.jsonl');
}
