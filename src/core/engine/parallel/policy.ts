import { pairsOf } from '../agents.ts';
import type { Attempt } from '../run.ts';
import type { Policy } from './group.ts';
import { itemsSideBySide } from './items.ts';
import { race } from './race.ts';

/** What `parallel` means for this run. Nothing, where there is work for only one maker. */
export function policyFor({ run, agents }: Attempt): Policy | undefined {
  const { loop, plan } = run;
  const openItems = plan.items.filter(({ status }) => status === 'open').length;
  const hasList = plan.items.length > 0;
  const count = Math.min(loop.parallel ?? 1, hasList ? openItems : Infinity);
  return count > 1 ? (hasList ? itemsSideBySide : race)(run, pairsOf(agents), count) : undefined;
}
