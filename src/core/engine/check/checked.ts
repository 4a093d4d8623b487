import type { Condition } from '../../config/schema.ts';
import type { Item } from '../../model/events.ts';
import type { Comparison } from '../../proof/comparison.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Proof } from '../../proof/prove.ts';

export interface Checked extends Proof {
  holds: boolean;
  isAcceptable?: boolean;
  /** The tree that the results are true of. */
  tree: string;
  /** Whether this turn changed this file, as a condition's output names it; without one, any test file. */
  isEdited(condition: Condition, file?: string): boolean;
  /** The checklist item that this check settled. */
  settled?: { status: Item['status']; summary: string };
}

export interface Demands {
  conditions: readonly Condition[];
  /** Whether a condition that does not hold stands in the way. If not, it is only reported. */
  isRequired?(result: Evaluated, comparison: Comparison): Promise<boolean>;
  /** The text of the checklist item that this check is about, in place of the whole goal. */
  item?: string;
}
