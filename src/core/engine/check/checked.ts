import type { Condition } from '../../config/schema.ts';
import type { Failure } from '../../model/check.ts';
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
  /** The tests of a condition that may go on failing. Nothing, if only a whole run can say whether it is required. */
  mayFail?(condition: Condition): Promise<Failure[] | undefined>;
  /** While this one fails, no slow suite is run. */
  first?: Condition;
  /** A failure would be final, so it must not rest on a partial run. */
  isLastTry?: boolean;
  /** The text of the checklist item that this check is about, in place of the whole goal. */
  item?: string;
}
