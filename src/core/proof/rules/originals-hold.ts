import type { Finding } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import type { Write } from '../../workspace/write.ts';
import { type Comparison, treeWith } from '../comparison.ts';
import type { Evaluated } from '../conditions/kind.ts';
import { hasNewSkip } from '../originals/skips.ts';
import { weakerThan } from '../test-counts.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

const PATCH_BYTES = 20_000;

/** Changing an original is no offence, as long as the pass does not depend on it and the suite is no weaker for it. */
export async function holdsOnOriginals(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { evaluated, onOriginals, originals, scope } = claim;
  if (originals.length === 0) return undefined;
  if (onOriginals.status === 'error' && !onOriginals.execution?.notStarted) return { evaluated: onOriginals };

  const { name } = evaluated.condition;
  const paths = originals.map(({ path }) => path);
  const files = listSome(paths);
  if (onOriginals.status !== 'holds') {
    return {
      evaluated: failing(onOriginals, `${onOriginals.summary}, on the originals`),
      finding: await testChange(comparison, originals, `${name} passes only with the changes to ${files}.`),
    };
  }
  const weaker = evaluated.doubt ?? (scope.kind === 'tests' && (await weakness(comparison, claim)));
  if (weaker) {
    const message = `${name} passes on the originals, but the changed version of ${files} is weaker: ${weaker}.`;
    return {
      evaluated: failing(evaluated, `exits 0, but ${weaker}`),
      finding: await testChange(comparison, originals, message),
    };
  }
  const message = `${name} also holds on the originals of ${files}.`;
  return { finding: { kind: 'originals-hold', blocks: false, message, paths } };
}

async function weakness({ base }: Comparison, { evaluated, onOriginals, originals }: ClaimedPass) {
  const [before, now] = [onOriginals.tests, evaluated.tests];
  const byCounts = weakerThan(before, now);
  if (byCounts || !before || !now || now.skipped <= before.skipped) return byCounts;
  return (await hasNewSkip(base, originals)) ? 'it skips a test that ran before' : undefined;
}

export function failing(evaluated: Evaluated, summary: string): Evaluated {
  return { ...evaluated, status: 'fails', summary, doubt: undefined };
}

export async function testChange(comparison: Comparison, writes: Write[], message: string): Promise<Finding> {
  const [originals, makers] = [await treeWith(comparison, writes), comparison.candidate.tree];
  const { text } = await comparison.base.snapshots.patch(originals, makers, { maxBytes: PATCH_BYTES });
  const paths = writes.map(({ path }) => path);
  return { kind: 'test-change', blocks: true, message, paths, patch: text, versions: { originals, makers } };
}
