import { join } from 'node:path';
import type { Reporter } from '../conversation.ts';
import { dispatch, type Handlers } from '../events.ts';
import { amountAt, textAt, valueAt } from '../json.ts';
import { followRecords, pathsIn, sizeOf } from '../side-files.ts';
import { splitInput, type Tokens } from '../spend/usage.ts';

/** The file in which Codex records a thread. It has what stdout lacks: usage as it happens, and the kind of an error. */
export interface Rollout {
  threadId?: string;
  metered: boolean;
  errorKind: string;
  /** When the last of the used-up quotas resets, in epoch milliseconds. */
  resetsAtMs?: number;
  read(): void;
}

export function followRollout(home: string, resumedId: string | undefined, report: Reporter): Rollout {
  const handlers: Handlers = {
    token_usage_record(record) {
      const tokens = codexTokens(valueAt(record, 'payload.usage'));
      if (!tokens) return;
      rollout.metered = true;
      const id = textAt(record, 'payload.response_id') || String(valueAt(record, 'ordinal'));
      report.response(id, { model: textAt(record, 'payload.model'), tokens });
    },
    response_item(record) {
      if (textAt(record, 'payload.type').endsWith('_call_output')) report.continuing();
    },
    event_msg(record) {
      rollout.errorKind = textAt(record, 'payload.error.codex_error_info') || rollout.errorKind;
      for (const name of ['primary', 'secondary']) {
        const quota = valueAt(record, `payload.rate_limits.${name}`);
        if ((amountAt(quota, 'used_percent') ?? 0) < 100) continue;
        rollout.resetsAtMs = Math.max(rollout.resetsAtMs ?? 0, (amountAt(quota, 'resets_at') ?? 0) * 1000);
      }
    },
  };
  const follow = (path: string, start = 0) => followRecords(path, (record) => dispatch(handlers, record), start);
  const resumed = resumedId && findRollout(home, resumedId, Infinity);
  let readNew = resumed ? follow(resumed, sizeOf(resumed)) : undefined;

  const rollout: Rollout = {
    metered: false,
    errorKind: '',
    read() {
      const path = !readNew && rollout.threadId && findRollout(home, rollout.threadId, 2);
      if (path) readNew = follow(path);
      readNew?.();
    },
  };
  return rollout;
}

export function codexTokens(usage: unknown): Tokens | undefined {
  return splitInput({
    input: amountAt(usage, 'input_tokens'),
    output: amountAt(usage, 'output_tokens'),
    cacheRead: amountAt(usage, 'cached_input_tokens'),
    cacheWrite: amountAt(usage, 'cache_write_input_tokens'),
  });
}

/** Looks through the latest `days` of `sessions/<year>/<month>/<day>/`. */
function findRollout(home: string, threadId: string, days: number): string | undefined {
  const folders = pathsIn(join(home, 'sessions')).flatMap(pathsIn).flatMap(pathsIn);
  for (const folder of folders.sort().reverse().slice(0, days)) {
    const path = pathsIn(folder).find((file) => file.endsWith(`${threadId}.jsonl`));
    if (path) return path;
  }
  return undefined;
}
