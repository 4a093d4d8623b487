import type { Caps } from './caps.ts';
import type { Changes } from './changes.ts';
import type { AgentFault, Check, ConditionKind, Cut } from './check.ts';
import type { PullRequest } from './pull-request.ts';
import type { CostBasis, Spend } from './spend.ts';

export const JOURNAL_VERSION = 1;

/** One line of a run's journal. Readers ignore types and fields that they do not know. */
export type RunEvent = Fact & FromAttempt & { v: number; seq: number; at: string };

/** Where several attempts work at once: the one that this comes from, counted from 1. */
export interface FromAttempt {
  attempt?: number;
}

export type Fact =
  | ({ type: 'run.started' } & RunInfo)
  /** `start` is the first snapshot. `origin` differs from it in the files inherited from an unfinished run. */
  | { type: 'work.started'; start: string; origin: string; inherited: string[] }
  /** The person's edits, or a settled checklist item, have moved what the work is judged against. */
  | { type: 'origin.moved'; origin: string; checkpoint: string }
  /** Turn 0 is the check before any maker. */
  | { type: 'check.started'; turn: number }
  /** Slow commands have started, or are still running. */
  | ({ type: 'check.progress' } & CheckProgress)
  | { type: 'review.started'; turn: number }
  | ({ type: 'check.ended'; turn: number } & Check)
  | { type: 'turn.started'; turn: number; snapshot: string; item?: string }
  /** What one invocation has spent so far. A later event for the same invocation replaces it. */
  | ({ type: 'spend'; turn: number; invocation: number; by: Role } & Spend)
  | ({ type: 'maker.ended'; turn: number } & MakerOutcome)
  | ({ type: 'turn.ended'; turn: number } & TurnOutcome)
  | ({ type: 'wait.started' } & Wait)
  | { type: 'wait.ended' }
  | { type: 'pause.asked'; asked: boolean }
  | { type: 'notice'; text: string }
  /** With a `question`, it is the answer to that. */
  | { type: 'note'; text: string; question?: string }
  /** The person saved this file, or `pulled` a change to it. */
  | { type: 'file.saved'; path: string; pulled?: boolean }
  /** The person's edits, or pulled ones, in order. A restore keeps them. */
  | { type: 'files.edited'; edits: FileEdit[] }
  | { type: 'copy.progress'; done: number; total: number }
  /** Says what the person is waiting for, until the next event. */
  | { type: 'step.started'; text: string }
  /** From here on the maker works in a copy. An `isolated` one is a worktree: its work does not go to the person's files. */
  | ({ type: 'copy.opened'; isolated: boolean } & WorkCopy)
  | ({ type: 'copy.synced' } & Partial<WorkCopy>)
  /** In a copy: more paths that are work to land, as against what set-up and checks leave behind. */
  | { type: 'files.touched'; paths: string[] }
  /** `from` is the snapshot that the attempt's own work is on top of. */
  | { type: 'attempt.started'; maker: AgentLabel; checker: AgentLabel | null; from: string }
  /** The attempt has taken in all the accepted work. */
  | { type: 'attempt.merged'; from: string }
  | ({ type: 'attempt.ended' } & AttemptEnding)
  /** From here on this attempt's files are the run's. */
  | { type: 'attempt.chosen' }
  /** The next agent takes over after `turn`. The edits of the turns in `undone` have been taken back. */
  | {
      type: 'maker.changed';
      turn: number;
      why: Takeover['why'];
      maker: AgentLabel;
      checker: AgentLabel | null;
      undone: number[];
    }
  | ({ type: 'item.changed' } & Item)
  /** The person has added or removed items. These are all of them now. */
  | { type: 'items.listed'; items: Item[] }
  /** Replaces the run's pull request at this index, or adds the next. */
  | { type: 'pull.changed'; index: number; pull: PullRequest }
  | ({ type: 'run.ended'; runId: string } & Ending);

export type Role = 'maker' | 'checker';

/** How long a run waited for each. Attempts that work at the same time are added up. */
export interface TimeSpent {
  makerMs: number;
  checksMs: number;
  checkerMs: number;
}

/** How long the commands of a check have been running, and how long they took when they last ran whole. */
export interface CheckProgress {
  ms: number;
  lastMs: number;
}

export interface AgentLabel {
  /** `claude`, `codex`, ..., or `command`. */
  name: string;
  model?: string;
  command?: string;
}

/** The commit that `verify` proves the files against, and the name that it was given by. */
export interface Against {
  ref: string;
  commit: string;
}

export interface GoalInfo {
  /** A goal that is part of done: `typed` for this run, or `written` in the loop. Absent if the conditions are all. */
  goalKind?: 'typed' | 'written';
  /** The snapshot from which earlier runs of the chain have changed files for this goal, if they have. */
  goalSince?: string;
  /** The maker gets a turn even if the conditions hold at the start. */
  owesTurn?: boolean;
}

export interface RunInfo extends GoalInfo {
  runId: string;
  loop: string;
  loopFile: string | null;
  goal: string;
  /** The workspace folder. */
  folder: string;
  /** The top of the repository that holds the folder, or the folder itself. Paths in events are relative to it. */
  root: string;
  /** The copy in which the run works apart from the person's files, if it does. */
  worktree: string | null;
  /** Only in a run of `verify`, and in one that accepts its changes. */
  against?: Against;
  /** A hook started it, on what an agent had changed in the person's own conversation. */
  isConversation?: true;
  trigger: 'person' | 'schedule';
  /** Its copies get no ignored `.env` file. */
  withoutEnvFiles?: boolean;
  interactive: boolean;
  maker: AgentLabel;
  /** The agents that stand behind it, and how many makers may work at once. */
  laterMakers?: (AgentLabel & Pick<RunInfo, 'permissions'>)[];
  parallel?: number;
  checker: AgentLabel | null;
  /** What the maker may do, one phrase each. */
  permissions: string[];
  conditions: { name: string; kind: ConditionKind }[];
  caps: Caps;
  /** The run that this one continues. */
  continues: string | null;
  items: Item[];
  /** With `land: pr`: those that it begins with. Its work goes to the last. */
  pullRequests?: PullRequest[];
}

/** Each version is git's mode and the id of the bytes, or `null` for no file. */
interface FileEdit {
  path: string;
  before: { mode: string; id: string } | null;
  after: { mode: string; id: string } | null;
}

export interface Takeover {
  from: AgentLabel;
  why: 'stuck' | 'quota' | 'broken';
}

export interface AttemptEnding {
  /** `lost`: another racer was proven first. `finished`: no item was left for it. */
  reason: Verdict['reason'] | 'lost' | 'finished';
  detail?: string;
  /** Its files as it left them, and how they differ from what it was on top of. */
  snapshot?: string;
  changes?: Changes;
}

export interface WorkCopy {
  path: string;
  /** The snapshot of the person's files that the copy's work is on top of. */
  synced: string;
  /** When its ignored files were last the same as the person's, in milliseconds by the wall clock. */
  since: number;
}

export interface MakerOutcome {
  /** Its last message. */
  message: string;
  /** What follows `BLOCKED:` in that message. */
  question?: string;
  cut?: Cut;
  fault?: AgentFault;
  /** Commands it was not allowed to run. */
  denied: string[];
  /** Where the person saved files during the turn: its starting snapshot with those saves, so that its diff is the maker's. */
  from?: string;
  snapshot: string;
  changes: Changes;
  /** The changed paths that may be the person's doing. Version 1 did not tell. */
  doubtful?: string[];
  ms: number;
}

export type StallKind = 'no-change' | 'back-and-forth' | 'same-failure';

export interface TurnOutcome {
  /** `better` resets the stall counter, `new` (output never seen, with nothing to count) leaves it, `none` adds one. */
  progress: 'better' | 'new' | 'none';
  /** What got better, or how it failed to. */
  summary: string;
  stallKind?: StallKind;
  stall: number;
  /** The files after the check, which may itself have written some. */
  snapshot: string;
  /** Working time of the whole run so far. */
  workMs: number;
}

export interface Wait {
  why: 'quota' | 'pause' | 'unsaved' | 'checks';
  text: string;
  /** ISO time at which it ends at the latest. */
  until: string;
}

export interface Item {
  id: string;
  title: string;
  status: 'open' | 'accepted' | 'parked';
  detail?: string;
  /** It rests on changed tests, so its work, between these snapshots, is not committed until a person accepts them. */
  held?: { from: string; to: string };
  /** The branch that has its commit, with `land: branch`. */
  branch?: string;
}

export type Outcome = 'done' | 'stopped' | 'blocked';

export type Verdict =
  | { outcome: 'done'; reason: 'passed' | 'already-passing' }
  | {
      outcome: 'stopped';
      reason:
        | 'turn-cap'
        | 'cost-cap'
        | 'token-cap'
        | 'time-cap'
        | 'stalled'
        | 'items-parked'
        | 'unproven'
        | 'quota'
        | 'cancelled'
        | 'agent-error'
        | 'check-error'
        | 'pull-request'
        | 'internal-error'
        | 'interrupted';
    }
  | { outcome: 'blocked'; reason: 'question' | 'test-change' | 'veto' | 'permission' | 'unexplained' | 'unconfirmed' };

export interface Landing {
  /** `kept`: the result waits on a branch or in a folder, after a conflict or because the run did not end done. */
  result: 'applied' | 'committed' | 'branched' | 'kept' | 'nothing' | 'failed';
  summary: string;
  branch?: string;
  /** The tip of that branch, after `branched`. */
  commit?: string;
  /** Of the latest pull request. */
  url?: string;
}

export type Ending = Verdict & {
  turns: number;
  costUsd: number | null;
  costBasis: CostBasis;
  /** The particulars: the question, the error, the veto. */
  detail?: string;
  /** ISO time, for `quota`. */
  resetsAt?: string;
  /** The files as the run left them, and how they differ from its start. Absent if no snapshot could be taken. */
  snapshot?: string;
  changes?: Changes;
  landing?: Landing;
  workMs: number;
  /** Where that time went. A run that was killed does not say. */
  time?: TimeSpent;
};

/** One line of a turn's activity file: what an agent said or did, as it happened. */
export type Activity = { by: Role } & FromAttempt &
  ({ kind: 'text'; text: string } | { kind: 'tool'; name: string; text: string });
