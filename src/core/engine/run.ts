import type { Condition, Loop } from '../config/schema.ts';
import type { Caps } from '../model/caps.ts';
import type { Item, Landing, TimeSpent } from '../model/events.ts';
import type { PullRequest } from '../model/pull-request.ts';
import type { RunState } from '../model/state.ts';
import type { Queue } from '../process/queue.ts';
import type { Base } from '../proof/base.ts';
import type { Site } from '../proof/conditions/kind.ts';
import type { ObservationLog } from '../proof/observations.ts';
import type { WorkingFiles } from '../workspace/authorship.ts';
import type { Baseline } from '../workspace/baseline.ts';
import type { Copy } from '../workspace/copies/pool.ts';
import type { GitHooks } from '../workspace/landing/hooks.ts';
import type { Snapshot, Snapshots } from '../workspace/snapshots.ts';
import type { RunAgents } from './agents.ts';
import type { Checked } from './check/checked.ts';
import type { Control } from './control.ts';
import type { Decision } from './decide.ts';
import type { BudgetShares } from './parallel/shares.ts';
import type { BestResults } from './progress/best.ts';
import type { Recorder } from './recorder.ts';
import type { ProjectLock } from './start/lock.ts';

/** The supervisor: one budget, one journal and one way to stop, for all of a run's attempts. */
export interface Run {
  readonly runFolder: string;
  readonly caps: Caps;
  readonly loop: Loop;
  /** What others need to know of the run is in its journal, as `record.state`. */
  readonly record: Recorder;
  readonly control: Control;
  readonly observations: ObservationLog;
  /** Each part adds the time that it has waited. */
  readonly time: TimeSpent;
  readonly plan: Plan;
  readonly lock: ProjectLock;
  readonly commits: Commits | null;
  readonly publisher?: Publisher;
  /** The run that this one continues, and whether the person asked for a new plan. */
  readonly earlier?: { state: RunState; replan: boolean };
  /** Only where attempts work at once: their turns at running checks, and their shares of the budget. */
  readonly shared?: { checks?: Queue; budget: BudgetShares };
}

/** One maker at work on one set of files: the person's own, or a copy. */
export interface Attempt {
  readonly run: Run;
  /** These change when the next agent takes over. */
  agents: RunAgents;
  readonly site: Site;
  readonly files: WorkingFiles;
  readonly baseline: Baseline;
  readonly best: BestResults;
  /** Where trees other than these files are checked: in a second copy once one is needed, or else in place. */
  readonly otherTrees: { copy?: Copy; inPlace?: boolean };
  /** In a copy: the person's folder, for finding what they change there meanwhile. */
  readonly userFiles: Snapshots | null;
  /** What has been landed before the ending, an item at a time. */
  readonly landings: Landing[];
}

/** How the person's repository makes commits, read before any maker could change it. */
export interface Commits {
  hooks: GitHooks | null;
  subjects: string[];
  /** By the message that the hooks were given: the tree and the message that they let through. */
  approved: Map<string, { tree: string; message: string }>;
}

/** Takes proven work to a pull request, where it has more conditions to meet. */
export interface Publisher {
  /** The trees that the run begins with, in place of the person's files. */
  start(snapshots: Snapshots, files: Snapshot): Promise<PublishedStart>;
  /** Called once the attempt has its copy. */
  begin(attempt: Attempt): Promise<void>;
  /** Publishes what is due. Gives another ending than `decision`, or says that the journal has more to decide on. */
  advance(attempt: Attempt, decision: Decision | null): Promise<Decision | 'decide-again' | undefined>;
}

interface PublishedStart extends Pick<Baseline, 'tree' | 'accepted'> {
  work: string;
  pullRequests: PullRequest[];
  notices: string[];
}

/** How the work is divided into turns. A plain loop has no tasks, and each of its turns is about all its conditions. */
export interface Plan {
  goal?: string;
  caps: Caps;
  items: Item[];
  /** The conditions of all its tasks, whose commands a maker may run. */
  taskConditions: Condition[];
  /** The branch that it asks for, with `land: branch`. */
  branch?: string;
  /** The checklist, which only Donewhen writes to. */
  listPath?: string;
  /** `taken` are the tasks that other attempts are working on. */
  nextTask(attempt: Attempt, taken?: ReadonlySet<string>): Task | undefined;
  /** Whether all the work is done. */
  check(attempt: Attempt, turn: number): Promise<Checked>;
}

export interface Task {
  id: string;
  /** What the maker is told about it. */
  description: string;
  conditions: Condition[];
  check(attempt: Attempt, turn: number): Promise<Checked>;
}

export function baseOf({ run, files, baseline: { tree, accepted }, site }: Attempt): Base {
  return { snapshots: files.snapshots, tree, accepted, loop: run.loop, site };
}
