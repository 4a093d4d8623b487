import type { Reporter } from '../conversation.ts';
import { entriesAt, textAt, valueAt } from '../json.ts';
import type { Usage } from '../spend/usage.ts';
import type { ControlChannel } from './control.ts';
import { apiTokens, usageSince } from './usage.ts';

const START_MS = 60_000;
/** Without these switches, each answer on a subscription reads a week of transcripts and asks the account's server. */
const GET_USAGE = { subtype: 'get_usage', skip_behaviors: true, skip_rate_limits: true };
/** Errs on the side of more tokens. */
const CHARACTERS_PER_TOKEN = 3;

export interface Metering {
  /** Asks for the totals, reports them, and then calls back. */
  refresh(then?: () => void): void;
  /** To be given the `init` event, every `stream_event` and `assistant` event, and the `result`. */
  started(init: unknown): void;
  streamed(event: unknown): void;
  answered(event: unknown): void;
  ended(result: unknown): void;
}

/**
 * Claude Code's own totals are exact and include sub-agents. The token counts in its events are kept in case the
 * totals cannot be had.
 */
export function startMetering(control: ControlChannel, report: Reporter, resumed: boolean): Metering {
  const unreported = new Map<string, Usage>();
  let before: unknown = resumed ? undefined : {};
  let subscription = false;
  let message: unknown;

  const reportTotals = (totals: unknown) => {
    if (before !== undefined && entriesAt({ totals }, 'totals').length > 0) {
      report.total(usageSince(before, totals, subscription));
    } else {
      for (const [id, usage] of unreported) report.response(id, usage);
    }
    unreported.clear();
  };
  const askTotals = (onTotals: (totals: unknown) => void, patienceMs?: number) =>
    control.ask(GET_USAGE, (answer) => onTotals(valueAt(answer, 'session.model_usage')), patienceMs);
  const refresh = (then?: () => void) =>
    askTotals((totals) => {
      reportTotals(totals);
      then?.();
    });

  if (resumed) askTotals((totals) => (before = totals), START_MS);
  return {
    refresh,
    started(init) {
      subscription = textAt(init, 'apiKeySource') === 'none';
    },
    streamed(event) {
      const type = textAt(event, 'event.type');
      if (type === 'message_start') message = valueAt(event, 'event.message');
      if (type === 'message_stop') refresh();
      if (type !== 'message_delta') return;
      const usage = [...entriesAt(message, 'usage'), ...entriesAt(event, 'event.usage')];
      const tokens = apiTokens(Object.fromEntries(usage.filter(([, count]) => count !== null)));
      if (tokens) unreported.set(textAt(message, 'id'), { model: textAt(message, 'model'), tokens });
    },
    answered(event) {
      // A sub-agent's response is not streamed, and its count of output tokens is only a placeholder.
      const tokens = textAt(event, 'parent_tool_use_id') && apiTokens(valueAt(event, 'message.usage'));
      if (!tokens) return;
      const id = textAt(event, 'message.id');
      const written = JSON.stringify(valueAt(event, 'message.content') ?? '').length / CHARACTERS_PER_TOKEN;
      const output = (unreported.get(id)?.tokens?.output ?? tokens.output) + Math.ceil(written);
      unreported.set(id, { model: textAt(event, 'message.model'), tokens: { ...tokens, output } });
    },
    ended: (result) => reportTotals(valueAt(result, 'modelUsage')),
  };
}
