import type { Reporter } from '../conversation.ts';
import { describeInput, type Handlers } from '../events.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';
import { amountAt, textAt, valueAt } from '../json.ts';
import type { UsageLog } from './usage.ts';

const STATUSES = new Map([
  ['authentication', 401],
  ['quota', 402],
  ['rate_limit', 429],
]);

export function copilotEvents(usage: UsageLog, report: Reporter): Handlers {
  const commands = new Map<string, string>();
  let callId = '';
  let usedTools = false;
  return {
    'assistant.message'(event) {
      callId = textAt(event, 'data.apiCallId');
      usage.answered();
      report.said(textAt(event, 'data.content'));
    },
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
      if (usedTools) usage.continuingAfter(callId);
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
