import type { Loop } from '../../config/schema.ts';
import type { RunInfo } from '../../model/events.ts';
import type { Base } from '../../proof/base.ts';
import type { ConfiguredAgent, RunAgents } from '../agents.ts';
import type { Listeners } from '../recorder.ts';
import type { Plan, Run } from '../run.ts';

/** What a front end gives to every feature that starts a run. */
export interface Wiring extends Listeners {
  /** The command line that starts our CLI. */
  self: string[];
  runId?: string;
  interactive?: boolean;
  signal: AbortSignal;
}

export interface StartOptions extends Wiring {
  folder: string;
  loop: Loop;
  trigger?: 'person' | 'schedule';
  withoutEnvFiles?: RunInfo['withoutEnvFiles'];
  earlier?: Run['earlier'];
  note?: string;
  publisher?: Run['publisher'];
  /** Check the files as they are, with no maker and no turn. */
  checkOnly?: boolean;
  /** Judge the files against this commit, whoever changed them, and write none of them. */
  against?: RunInfo['against'];
  /** In the person's own conversation: its agent, which has been changing the files since this snapshot. */
  conversation?: { since: string; ignored: string[]; maker: ConfiguredAgent };
}

export interface PlacedOptions extends StartOptions {
  root: string;
  runId: string;
}

export interface OpenOptions extends Omit<StartOptions, 'runId'> {
  root: string;
  /** `null` for a single check, which is no part of the history and writes to no checklist. */
  runId: string | null;
  runFolder: string;
  agents: RunAgents;
  /** Divides the work into tasks, if the loop has any. */
  openPlan?(base: Base): Promise<Plan | undefined>;
}
