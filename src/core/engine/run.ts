// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import type { Checklist } from '../features/checklists/checklist.ts';
import type { Caps } from '../model/caps.ts';
import type { RunState } from '../model/state.ts';
import type { Guard } from '../proof/base.ts';
import type { Snapshot } from '../workspace/snapshots.ts';
import type { Crew } from './agents.ts';
import type { Control } from './control.ts';
import type { Best } from './progress/marks.ts';
import type { Recorder } from './recorder.ts';

/** All that a live run holds. What others need to know of it is in the journal, as `record.state`. */
export interface Run {
  caps: Caps;
  runFolder: string;
  record: Recorder;
  control: Control;
  crew: Crew;
  /** Also holds the loop, the snapshots and the place where commands run. */
  guard: Guard;
  best: Best;
  checklist: Checklist | null;
  /** The latest snapshot. */
  files: Snapshot;
  /** The paths that are the maker's work, as against what set-up and checks leave behind. */
  touched: Set<string>;
  /** The run that this one continues, and whether the person asked for a new plan. */
  earlier?: { state: RunState; replan: boolean };
}
