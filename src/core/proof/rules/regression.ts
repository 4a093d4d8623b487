import { listSome } from '../../model/format.ts';
import type { Comparison } from '../comparison.ts';
import { tryNewTests } from '../new-tests.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

const SHORTFALLS = {
  none: 'passes, but no new test shows the change',
  passing: 'the new tests also pass on the starting source, so they do not show the change',
};

/** The second half of a `regression`: with the maker's tests kept and the source as it began, the command must fail. */
export async function showsTheFault(comparison: Comparison, { evaluated }: ClaimedPass): Promise<Ruling> {
  const { condition, ms, tests, summary } = evaluated;
  if (condition.kind !== 'regression') return undefined;
  const tried = await tryNewTests(comparison, evaluated);
  if (tried.found === 'error') return { evaluated: tried.result };
  if (tried.found !== 'failing')
    return { evaluated: { condition, ms, tests, status: 'fails', summary: SHORTFALLS[tried.found] } };
  const names = tried.names.length > 0 ? ` (${listSome(tried.names)})` : '';
  const shown = { ...evaluated, summary: `${summary}, and fails on the starting source${names}` };
  return { evaluated: { ...shown, newTests: tried.names } };
}
