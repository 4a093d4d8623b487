import type { AgentFault, Cut } from '../../model/check.ts';
import { clip } from '../../model/format.ts';
import type { AgentRequest, Session } from '../agent.ts';
import type { Reporter } from '../conversation.ts';
import { createMeter, type Meter } from '../spend/meter.ts';
import type { Pricer } from '../spend/prices.ts';
import { type Brake, createBrake } from './brake.ts';
import { countUnmetered } from './unmetered.ts';

const MOST_DENIALS = 20;
const LONGEST_TOOL_TEXT = 2000;

/** What is known about an invocation while it runs. */
export interface InvocationRecord {
  message: string;
  /** All that a checker has shown, since a veto may come before its last message. */
  transcript: string;
  denied: Set<string>;
  session?: Session;
  cut?: Cut;
  fault?: AgentFault;
  finishedAt?: number;
  /** The model has answered at least once. */
  answered: boolean;
  meter: Meter;
  brake: Brake;
  report: Reporter;
  /** Aborted once there is a cut or a fault. */
  stopping: AbortSignal;
  cutShort(cut: Cut | undefined): void;
  /** For the end of an invocation that the model has answered: if no usage ever came, an estimate is charged. */
  estimateIfUnread(): void;
}

export function createRecord(request: AgentRequest, pricer?: Pricer): InvocationRecord {
  const by = request.role;
  const unmetered = countUnmetered();
  const noticed = new Set<string>();
  const notice = (text: string) => {
    if (!noticed.has(text)) request.onNotice(text);
    noticed.add(text);
  };
  const meter = createMeter({ ...request, onNotice: notice, onUsage: unmetered.metered }, pricer);
  const brake = createBrake(request.limits, meter);
  const stop = new AbortController();

  // What an agent says while it is being stopped, such as "aborted", is not why it stopped.
  const end = (why: { cut: Cut } | { fault: AgentFault }) => {
    if (stop.signal.aborted) return;
    Object.assign(record, why);
    stop.abort();
  };
  const cutShort = (cut: Cut | undefined) => {
    if (cut && record.finishedAt === undefined) end({ cut });
  };

  const report: Reporter = {
    said(text) {
      if (!text.trim()) return;
      record.message = text.trim();
      record.answered = true;
      report.printed(record.message);
    },
    printed(text) {
      if (by === 'checker') record.transcript += `${text}\n`;
      request.onActivity({ by, kind: 'text', text });
    },
    message(text) {
      record.message = text;
    },
    toolStarted(id, name, text) {
      record.answered = true;
      brake.toolStarted(id);
      meter.estimate(unmetered.toolStarted());
      request.onActivity({ by, kind: 'tool', name, text: clip(text, LONGEST_TOOL_TEXT) });
    },
    toolRunning: brake.toolRunning,
    toolEnded: brake.toolEnded,
    continuing() {
      cutShort(brake.beforeResponse());
      return !stop.signal.aborted;
    },
    denied(command) {
      if (command && record.denied.size < MOST_DENIALS) record.denied.add(command);
    },
    response: meter.response,
    total: meter.total,
    spent(costUsd) {
      brake.charged();
      meter.total([{ costUsd }]);
      cutShort(costUsd > request.limits.costUsd ? 'cost' : brake.now());
    },
    session(id) {
      if (id) record.session = { id };
    },
    fault: (fault) => end({ fault }),
    finished() {
      if (!stop.signal.aborted) record.finishedAt ??= performance.now();
    },
    notice,
  };

  const record: InvocationRecord = {
    message: '',
    transcript: '',
    denied: new Set(),
    answered: false,
    meter,
    brake,
    report,
    stopping: stop.signal,
    cutShort,
    estimateIfUnread() {
      if (!meter.hasUsage()) meter.estimate(unmetered.count() + 1);
    },
  };
  return record;
}
