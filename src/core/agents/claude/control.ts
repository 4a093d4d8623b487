import type { Writable } from 'node:stream';
import { textAt, valueAt } from '../json.ts';

const ANSWER_MS = 3000;

/** The channel that Claude Code's own SDK speaks over stdin and stdout. */
export interface ControlChannel {
  send(message: object): void;
  /** `onAnswer` gets `undefined` if the request is refused or ignored: the channel is not a documented one. */
  ask(request: object, onAnswer?: (answer: unknown) => void, patienceMs?: number): void;
  answer(event: unknown, response: object): void;
  /** To be given every `control_response` event. */
  received(event: unknown): void;
  close(): void;
}

export function openControl(stdin: Writable | null): ControlChannel {
  const waiting = new Map<string, (answer: unknown) => void>();
  let count = 0;
  let ignored = false;
  const send = (message: object) => {
    if (stdin?.writable) stdin.write(`${JSON.stringify(message)}\n`);
  };
  const settle = (id: string, answer: unknown) => {
    const onAnswer = waiting.get(id);
    waiting.delete(id);
    onAnswer?.(answer);
  };
  return {
    send,
    ask(request, onAnswer, patienceMs = ANSWER_MS) {
      const id = `donewhen-${++count}`;
      if (onAnswer && ignored) return onAnswer(undefined);
      send({ type: 'control_request', request_id: id, request });
      if (!onAnswer) return;
      waiting.set(id, onAnswer);
      setTimeout(() => {
        if (!waiting.has(id) || !stdin?.writable) return;
        // Waiting again before every request would slow the whole turn.
        ignored = true;
        settle(id, undefined);
      }, patienceMs).unref();
    },
    answer(event, response) {
      send({
        type: 'control_response',
        response: { subtype: 'success', request_id: textAt(event, 'request_id'), response },
      });
    },
    received(event) {
      // An answer that comes too late shows that the channel was only slow.
      ignored = false;
      settle(textAt(event, 'response.request_id'), valueAt(event, 'response.response'));
    },
    close: () => stdin?.end(),
  };
}
