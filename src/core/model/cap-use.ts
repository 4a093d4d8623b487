import { turnsUsed } from './attempts.ts';
import type { TimeSpent } from './events.ts';
import { formatCount, formatDuration, formatMoney, formatSpend } from './format.ts';
import type { RunState } from './state.ts';

/** One cap against its use. `share` is 0 to 1, or `null` where the use is unknown. */
export interface CapUse {
  name: string;
  used: string;
  cap: string;
  share: number | null;
  /** Whether this is the cap that ended the run. */
  hit: boolean;
  remark?: string;
}

const COST_REMARKS = { reported: undefined, estimated: 'An estimate', partial: 'Part was not reported' };

export function capUses(state: RunState): CapUse[] {
  const { caps } = state.info;
  const { spend, ending } = state;
  const use = (name: string, used: number | null, cap: number, reason: string, format: (n: number) => string) => ({
    name,
    used: used === null ? 'Unknown' : format(used),
    cap: format(cap),
    share: used === null ? null : Math.min(used / cap, 1),
    hit: ending?.reason === reason,
  });
  // A run that only checks has no turns to use or to stall in.
  const ofMaker = (capUse: CapUse) => (caps.turns === 0 ? [] : [capUse]);
  const vetoes = state.turns.filter((turn) => turn.check?.findings.some(({ kind }) => kind === 'veto')).length;
  return [
    {
      ...use('Cost', spend.costUsd, caps.costUsd, 'cost-cap', formatMoney),
      ...(spend.costUsd === null
        ? { remark: 'Nothing reported a cost' }
        : { used: formatSpend(spend), remark: COST_REMARKS[spend.costBasis] }),
    },
    ...ofMaker(
      use(
        'Turns',
        state.attempts ? turnsUsed(state) : (ending?.turns ?? turnsUsed(state)),
        caps.turns,
        'turn-cap',
        String,
      ),
    ),
    {
      ...use('Time', state.workMs, caps.timeMs, 'time-cap', formatDuration),
      ...(ending?.time && {
        remark: describeTime(ending.time, ending.workMs) + (state.attempts ? ', summed over the attempts' : ''),
      }),
    },
    ...ofMaker(use('Stall', state.stall, caps.stall, 'stalled', String)),
    ...(caps.tokens === null ? [] : [use('Tokens', spend.tokens, caps.tokens, 'token-cap', formatCount)]),
    ...(vetoes === 0 ? [] : [use('Vetoes', vetoes, caps.reviews, 'veto', String)]),
  ];
}

/** `agent 3m, checks 41s, checker 12s, Donewhen 1s`. Whatever the others leave of the run's time is Donewhen's own. */
function describeTime({ makerMs, checksMs, checkerMs }: TimeSpent, workMs: number): string {
  const parts = Object.entries({ agent: makerMs, checks: checksMs, checker: checkerMs }).filter(([, ms]) => ms > 0);
  const ownMs = workMs - makerMs - checksMs - checkerMs;
  if (ownMs >= 0) parts.push(['Donewhen', ownMs]);
  return parts.map(([name, ms]) => `${name} ${formatDuration(ms)}`).join(', ');
}
