import type { Reporter } from '../conversation.ts';
import { describeInput, type Handlers } from '../events.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';
import { amountAt, textAt, valueAt } from '../json.ts';
import { splitInput } from '../spend/usage.ts';

const STATUSES = new Map([
  ['authentication', 401],
  ['quota', 402],
  ['rate_limit', 429],
]);

export function copilotEvents(readLog: () => void, report: Reporter): Handlers {
  const commands = new Map<string, string>();
  let usedTools = false;
  return {
    'assistant.message': (event) => report.said(textAt(event, 'data.content')),
    'tool.execution_start'(event) {
      const id = textAt(event, 'data.toolCallId');
      usedTools = true;
      commands.set(id, textAt(event, 'data.arguments.command'));
      report.toolStarted(id, textAt(event, 'data.toolName'), describeInput(valueAt(event, 'data.arguments')));
    },
    'tool.execution_complete'(event) {
      const id = textAt(event, 'data.toolCallId');
      report.toolEnded(id);
      if (textAt(event, 'data.error.code') === 'denied') report.denied(commands.get(id) ?? '');
    },
    'assistant.turn_end'() {
      readLog();
      if (usedTools) report.continuing();
      usedTools = false;
    },
    'model.call_failure'(event) {
      const status = amountAt(event, 'data.statusCode') ?? UNREACHABLE;
      const fault = faultForStatus(status, '');
      // It renews an expired token and repairs some requests by itself, but sits out a 429 however long that takes.
      const attempt = (amountAt(event, 'data.retryAttempt') ?? 0) + 1;
      if (status === 429 || (fault.kind === 'overload' && !mayRetry(fault, attempt))) report.fault(fault);
    },
    'session.error'(event) {
      const status = STATUSES.get(textAt(event, 'data.errorType')) ?? amountAt(event, 'data.statusCode');
      report.fault(faultForStatus(status, textAt(event, 'data.message')));
    },
    result(event) {
      if (valueAt(event, 'exitCode') === 0) report.finished();
    },
  };
}

/** A record of the session's log, which alone has the token counts. */
export function reportUsage(record: unknown, report: Reporter): void {
  if (textAt(record, 'type') !== 'session.usage_record') return;
  const usage = valueAt(record, 'data.usage');
  const tokens = splitInput({
    input: amountAt(usage, 'inputTokens'),
    output: amountAt(usage, 'outputTokens'),
    cacheRead: amountAt(usage, 'cacheReadTokens'),
    cacheWrite: amountAt(usage, 'cacheWriteTokens'),
  });
  report.response(textAt(record, 'id'), { model: textAt(usage, 'model'), tokens });
}
