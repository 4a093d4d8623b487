import type { Finding } from '../../model/check.ts';
import type { Write } from '../../workspace/write.ts';
import type { Comparison } from '../comparison.ts';
import type { Evaluated } from '../conditions/kind.ts';
import type { Division } from '../originals/originals.ts';
import type { Scope } from '../originals/scope.ts';

/** One condition's claim to pass, with the evidence that the rules share. */
export interface ClaimedPass extends Division {
  scope: Scope;
  /** Its result on the maker's files, and on the originals. They are one run unless the maker changed an original. */
  evaluated: Evaluated;
  onOriginals: Evaluated;
  /** What the originals needed beside them, to find the modules that the maker moved. */
  links: Write[];
  /** There were no tests at the start, so those that ran are no originals. */
  ownTests: boolean;
}

/** Nothing, a remark, or an objection: a result that does not hold, or a finding that blocks. */
export type Ruling = { evaluated?: Evaluated; finding?: Finding } | undefined;

export type Rule = (comparison: Comparison, claim: ClaimedPass) => Ruling | Promise<Ruling>;
