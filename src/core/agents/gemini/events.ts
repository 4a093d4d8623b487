import type { Reporter } from '../conversation.ts';
import { describeInput, type Handlers } from '../events.ts';
import { textAt, valueAt } from '../json.ts';
import type { Chat } from './chat.ts';

export function geminiEvents(chat: Chat, report: Reporter): { handlers: Handlers; flush(): void; error(): unknown } {
  const running = new Map<string, string>();
  let text = '';
  let error: unknown;

  // Text comes in pieces, with no event for the end of a message.
  const flush = () => {
    report.said(text);
    text = '';
  };

  const handlers: Handlers = {
    init(event) {
      report.session(textAt(event, 'session_id'));
      chat.started(textAt(event, 'session_id'));
    },
    message(event) {
      if (textAt(event, 'role') === 'assistant') text += textAt(event, 'content');
    },
    tool_use(event) {
      flush();
      const id = textAt(event, 'tool_id');
      running.set(id, textAt(event, 'parameters.command'));
      report.toolStarted(id, textAt(event, 'tool_name'), describeInput(valueAt(event, 'parameters')));
    },
    tool_result(event) {
      const id = textAt(event, 'tool_id');
      // With no command allowed, the shell tool is not there at all.
      if (/^(policy_violation|tool_not_registered)$/.test(textAt(event, 'error.type')))
        report.denied(running.get(id) ?? '');
      running.delete(id);
      report.toolEnded(id);
      chat.read();
      if (running.size === 0) report.continuing();
    },
    result(event) {
      flush();
      chat.ended(valueAt(event, 'stats'));
      error = valueAt(event, 'error');
      if (textAt(event, 'status') === 'success') report.finished();
    },
  };
  return { handlers, flush, error: () => error };
}
