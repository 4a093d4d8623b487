import type { Reporter } from '../conversation.ts';
import { amountAt, textAt, valueAt } from '../json.ts';
import { followRecords, sizeOf } from '../side-files.ts';
import { splitInput } from '../spend/usage.ts';

/** Compacting a conversation takes model calls too, which are in no usage record and no total. */
const USAGE_PATHS = new Map([
  ['session.usage_record', 'data.usage'],
  ['session.compaction_complete', 'data.compactionTokensUsed'],
]);

/** The session's log, which alone has the token counts. It is written a moment after stdout. */
export interface UsageLog {
  read(): void;
  /** The agent is asking the model again. That is judged once this call's usage is in the log. */
  continuingAfter(callId: string): void;
  /** The model has answered, so it is too late for that. */
  answered(): void;
}

export function followUsage(file: string, report: Reporter): UsageLog {
  const metered = new Set<string>();
  let awaited: string | undefined;

  const take = (record: unknown) => {
    const path = USAGE_PATHS.get(textAt(record, 'type'));
    if (!path) return;
    const usage = valueAt(record, path);
    // A compaction runs in the background. One that is cut off says nothing of what it used, so the total is partial.
    if (!usage) return report.response(textAt(record, 'id'), {});
    const tokens = splitInput({
      input: amountAt(usage, 'inputTokens'),
      output: amountAt(usage, 'outputTokens'),
      cacheRead: amountAt(usage, 'cacheReadTokens'),
      cacheWrite: amountAt(usage, 'cacheWriteTokens'),
    });
    metered.add(textAt(usage, 'apiCallId'));
    report.response(textAt(record, 'id'), { model: textAt(usage, 'model'), tokens });
  };
  const readNew = followRecords(file, take, sizeOf(file));

  const read = () => {
    readNew();
    if (awaited === undefined || !metered.has(awaited)) return;
    awaited = undefined;
    report.continuing();
  };

  return {
    read,
    continuingAfter(callId) {
      awaited = callId;
      read();
      // What is known already may be enough, and is all there is if the log cannot be read.
      if (awaited !== undefined) report.continuing();
    },
    answered() {
      awaited = undefined;
    },
  };
}
