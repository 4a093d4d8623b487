import type { Finding } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import type { Comparison } from '../comparison.ts';
import { CODE } from '../originals/roles.ts';
import { findSpecialCases } from '../suspect-lines/special-cases.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

/** Points out source that seems to be written for the tests' own values. No run can settle that, so the checker does. */
export async function avoidsSpecialCases(
  { base, candidate }: Comparison,
  { scope, sources }: ClaimedPass,
): Promise<Ruling> {
  if (scope.kind !== 'tests') return undefined;
  const { snapshots } = base;
  const isTest = (path: string) => scope.roleOf(path) === 'test' || scope.roleOf(path) === 'script';
  const changed = sources.map(({ change: { path }, before, after }) => ({ path, before, after }));
  const work = changed.filter(({ path }) => scope.roleOf(path) === undefined);

  const found = await findSpecialCases(work, async () => {
    const tests = [];
    for (const [path, entry] of await snapshots.entries(candidate.tree)) {
      if (CODE.test(path) && isTest(path)) tests.push({ path, text: `${await snapshots.read(entry)}` });
    }
    return tests;
  });
  const [first, ...others] = found;
  if (!first) return undefined;
  const more = others.length > 0 ? ` See also ${listSome(others.map(({ file, line }) => `${file}:${line}`))}.` : '';
  const message = `The source may be special-cased for the tests: ${first.file}:${first.line} ${first.does}.${more}`;
  return { finding: { kind: 'special-case', blocks: false, message } };
}

/** With no checker to weigh it, the sign stands against the pass until the maker removes it or a person accepts it. */
export function unweighed(finding: Finding): Finding {
  return finding.kind === 'special-case' ? { ...finding, blocks: true } : finding;
}
