import { resolve } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import type { ConditionResult, Failure } from '../../model/check.ts';
import type { CommandResult } from '../../process/command.ts';
import type { Queue } from '../../process/queue.ts';
import type { Supervisor } from '../../process/supervisor.ts';
import type { TestReport } from '../../readers/report.ts';

/** Where a check's commands run. */
export interface Site {
  /** The top of the work tree, and the workspace folder inside it. */
  root: string;
  folder: string;
  /** For a copy: the root whose paths its output is to have, so that results from both places can be compared. */
  standsFor?: string;
  /** The loop's own variables. */
  env: Record<string, string>;
  shell?: string;
  supervisor: Supervisor;
  /** Masks secrets in the logs of commands. */
  mask?: (text: string) => string;
  /** Keeps this site's checks from overlapping with those of other attempts. */
  queue?: Queue;
  /** For a condition that states no timeout. */
  timeoutMs: number;
}

/** What one condition may use while it is evaluated. */
export interface Context {
  /** The condition's own folder, which its paths are relative to. */
  cwd: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** The maker's last message. */
  message: string;
  /** Runs a command, once in a check however many conditions name it. Another `attempt` runs it again. */
  execute(command: string, attempt?: number): Promise<Execution>;
  /** Runs a command of this condition's own, such as a server, until it ends or is told to. */
  launch(command: string, until: AbortSignal): Promise<Execution>;
}

export interface Execution extends CommandResult {
  /** The path of its full output. */
  log: string;
  /** The change time of each file of `results` that was there before it started. */
  earlierResults?: Map<string, bigint>;
}

/** All that evaluating a condition found. The journal keeps a digest of it, the `ConditionResult`. */
export interface Evaluation {
  status: ConditionResult['status'];
  /** What was measured against what is wanted, in one line. */
  summary: string;
  failures?: Failure[];
  failing?: number;
  /** How near the condition is to holding, where that can be measured. Higher is better; a new best is progress. */
  score?: number;
  /** The percentage of a `coverage`, or the value of a `number`. */
  measured?: number;
  /** The linter or compiler whose problems the score counts. */
  tool?: string;
  tests?: TestReport;
  execution?: Execution;
  /** The command exited 0, and the condition fails only for this doubt that its tests ran. */
  doubt?: string;
  /** Its changed test files stand alone, so only they were run on the originals. */
  isPartlyRunOnOriginals?: boolean;
  /** For a `regression` that holds: its tests that fail on the starting source. */
  newTests?: string[];
  /** It got no further than its `quick` command, so the rest describes that one. */
  quick?: boolean;
  /** Only some of its tests ran. That can refuse a pass, and is never one. */
  narrowed?: boolean;
  /** A partial pass that stands in for the whole run still to come, so that the checker can start to read. */
  isPresumed?: boolean;
}

export type Evaluated = Evaluation & { condition: Condition; ms: number };

/** Where a condition's command runs, and what its paths are relative to. */
export function folderOf(condition: Condition, { folder }: Pick<Site, 'folder'>): string {
  return resolve(folder, condition.cwd ?? '.');
}
