import { countFailures, isUnmet } from './check.ts';
import type { AgentLabel, Takeover } from './events.ts';
import { clip, formatSpend, plural } from './format.ts';
import { type Spend, totalSpend } from './spend.ts';
import { type AttemptState, lastCheck, type RunState, stateOfAttempt, type Turn } from './state.ts';

export const TAKEOVER_CAUSES: Record<Takeover['why'], string> = {
  stuck: 'made no progress',
  quota: 'is out of quota',
  broken: 'does not work',
};

/** What one maker did in one attempt. */
export interface Stint {
  attempt?: AttemptState;
  maker: AgentLabel;
  turns: Turn[];
  /** Its own spend, and that of the checker on its work. */
  spend: Spend;
}

export function describeAgent({ name, model, command }: AgentLabel): string {
  return command ?? (model ? `${name} (${model})` : name);
}

/** Each maker of a run that had several, at once or one after another. None for a run with one maker. */
export function stintsOf(state: RunState): Stint[] {
  const { attempts, turns } = state;
  if (!attempts && !turns.some(({ takeover }) => takeover)) return [];
  return (attempts ?? [undefined]).flatMap((attempt) => {
    const own = attempt ? stateOfAttempt(state, attempt.number) : state;
    const stints: Stint[] = [];
    let current: Turn[] = [];
    const close = (maker: AgentLabel) => {
      const spent = state.invocations.filter(({ turn }) => current.some(({ number }) => number === turn));
      stints.push({ attempt, maker, turns: current, spend: totalSpend(spent) });
      current = [];
    };
    for (const turn of own.turns.filter((each) => each.attempt === attempt?.number)) {
      current.push(turn);
      if (turn.takeover) close(turn.takeover.from);
    }
    close(own.info.maker);
    return stints;
  });
}

/** `Attempt 2, codex`. */
export function stintTitle({ attempt, maker }: Stint): string {
  const agent = clip(describeAgent(maker).replace(/\s+/g, ' '), 60);
  return attempt ? `Attempt ${attempt.number}, ${agent}` : agent;
}

/** `Turn 3`, or `Turn 3 (attempt 2)`. */
export function turnTitle({ number, attempt }: Turn): string {
  return `Turn ${number}${attempt ? ` (attempt ${attempt})` : ''}`;
}

/** `2 turns · $0.40`. */
export function stintFigures({ turns, spend }: Stint): string {
  const cost = spend.costUsd === null ? 'cost not reported' : formatSpend(spend);
  return `${plural(turns.filter(({ unused }) => !unused).length, 'turn')} · ${cost}`;
}

/** The turns that count against the cap. Each racer has the whole of it. */
export function turnsUsed({ turns, items }: RunState): number {
  const used = turns.filter(({ unused }) => !unused);
  const each = Map.groupBy(used, ({ attempt }) => (items.length > 0 ? undefined : attempt));
  return Math.max(0, ...[...each.values()].map(({ length }) => length));
}

/** The attempts that are in the middle of a turn or a wait, each with the run as it sees it. */
export function attemptsAtWork(state: RunState): { number: number; own: RunState }[] {
  const live = state.ending || state.chosen ? [] : (state.attempts ?? []).filter(({ ending }) => !ending);
  return live
    .map(({ number }) => ({ number, own: stateOfAttempt(state, number) }))
    .filter(({ own }) => own.wait || (own.turns.length > 0 && !own.turns.at(-1)?.outcome));
}

/** The number of the racer that got furthest, by its last check. Of equals, the first that changed anything. */
export function bestAttempt(state: RunState): number {
  const ranked = (state.attempts ?? []).map(({ number, ending }) => {
    const check = lastCheck(stateOfAttempt(state, number));
    const unmet = check?.conditions.filter(isUnmet).length ?? Infinity;
    const failures = (check && countFailures(check)) ?? 0;
    return { number, faults: [Number(!check?.holds), unmet, failures, Number(!ending?.changes?.count)] };
  });
  ranked.sort((a, b) => a.faults.map((fault, at) => fault - (b.faults[at] ?? 0)).find(Boolean) ?? 0);
  return ranked[0]?.number ?? 1;
}
