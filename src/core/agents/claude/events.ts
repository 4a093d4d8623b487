import type { AgentFault } from '../../model/check.ts';
import type { AgentRequest } from '../agent.ts';
import type { Reporter } from '../conversation.ts';
import { describeInput, dispatch, type Handlers } from '../events.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';
import { amountAt, listAt, textAt, valueAt } from '../json.ts';
import { readVerdict } from '../verdict.ts';
import type { ControlChannel } from './control.ts';
import type { Metering } from './metering.ts';
import { answerQuestion } from './permissions.ts';

/** Claude Code's own names for errors say more than the status does: no credit comes as a 400. */
const STATUSES = new Map([
  ['authentication_failed', 401],
  ['billing_error', 402],
  ['rate_limit', 429],
  ['server_error', 500],
  ['overloaded', 529],
]);

const NO_SANDBOX = 'its sandbox did not start. Update it, or use `permissions: least`';

export function faultForError(code: string, status: number | undefined, message: string, waitMs?: number): AgentFault {
  return faultForStatus(STATUSES.get(code) ?? status, message, waitMs);
}

export function claudeEvents(
  request: AgentRequest,
  control: ControlChannel,
  metering: Metering,
  report: Reporter,
): Handlers {
  const commands = new Map<string, string>();
  let error = '';
  let hasVerdict = false;
  let resetsAtMs: number | undefined;

  const fault = (code: string, status: number | undefined, message: string, waitMs?: number) =>
    faultForError(code, status, message, resetsAtMs ? resetsAtMs - Date.now() : waitMs);

  const system: Handlers = {
    init(event) {
      report.session(textAt(event, 'session_id'));
      metering.started(event);
      // Managed settings outrank ours, and an older release may not know them.
      if (request.sandbox && valueAt(event, 'sandbox_enabled') !== true)
        report.fault({ kind: 'crash', message: NO_SANDBOX });
    },
    permission_denied: (event) => report.denied(commands.get(textAt(event, 'tool_use_id')) ?? ''),
    api_retry(event) {
      const [status, waitMs] = [amountAt(event, 'error_status'), amountAt(event, 'retry_delay_ms')];
      const message = status ? '' : "the model's server cannot be reached";
      const retried = fault(textAt(event, 'error'), status ?? UNREACHABLE, message, waitMs);
      const attempt = amountAt(event, 'attempt') ?? 1;
      // It renews an expired login, or asks its key helper again, before it retries.
      const mayRenewLogin = retried.kind === 'auth' && attempt === 1;
      if (!mayRenewLogin && !mayRetry(retried, attempt, waitMs)) report.fault(retried);
    },
  };

  // Taken from the tool call, since an invocation that this response takes over budget has no result with it.
  const giveVerdict = (text: string) => {
    report.said(text);
    hasVerdict = readVerdict(text) !== undefined;
    if (hasVerdict) report.finished();
  };

  const blocks: Handlers = {
    text: (block) => void (hasVerdict || report.said(textAt(block, 'text'))),
    tool_use(block) {
      if (textAt(block, 'name') === 'StructuredOutput')
        return giveVerdict(JSON.stringify(valueAt(block, 'input') ?? {}));
      const id = textAt(block, 'id');
      commands.set(id, textAt(block, 'input.command'));
      report.toolStarted(id, textAt(block, 'name'), describeInput(valueAt(block, 'input')));
    },
  };

  const questions: Handlers = {
    // The one hook that we register: it comes after a response's tools and holds back the next request.
    hook_callback: (event) =>
      metering.refresh(() => control.answer(event, { continue: !hasVerdict && report.continuing() })),
    can_use_tool(event) {
      const answer = answerQuestion(valueAt(event, 'request'), request);
      if (answer.behavior === 'deny') report.denied(textAt(event, 'request.input.command'));
      control.answer(event, answer);
    },
  };

  return {
    system: (event) => dispatch(system, event, 'subtype'),
    stream_event: metering.streamed,
    control_response: control.received,
    control_request: (event) => dispatch(questions, event, 'request.subtype'),
    assistant(event) {
      metering.answered(event);
      error = textAt(event, 'error');
      if (!error) for (const block of listAt(event, 'message.content')) dispatch(blocks, block);
    },
    user(event) {
      for (const block of listAt(event, 'message.content')) report.toolEnded(textAt(block, 'tool_use_id'));
    },
    rate_limit_event(event) {
      const rejected = textAt(event, 'rate_limit_info.status') === 'rejected';
      resetsAtMs = rejected ? (amountAt(event, 'rate_limit_info.resetsAt') ?? 0) * 1000 : undefined;
    },
    result(event) {
      metering.ended(event);
      const subtype = textAt(event, 'subtype');
      if (subtype === 'error_max_budget_usd' && textAt(event, 'stop_reason') !== 'end_turn' && !hasVerdict)
        report.continuing();
      // An API error also has the subtype "success".
      if (valueAt(event, 'is_error') === true && !subtype.startsWith('error_max_')) {
        const message = textAt(event, 'result') || textAt(event, 'errors.0') || subtype;
        report.fault(fault(error, amountAt(event, 'api_error_status'), message));
      }
      report.finished();
      control.close();
    },
  };
}
