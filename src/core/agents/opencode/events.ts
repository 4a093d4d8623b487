import type { Reporter } from '../conversation.ts';
import { describeInput, type Handlers } from '../events.ts';
import { faultForStatus } from '../faults.ts';
import { amountAt, textAt, valueAt } from '../json.ts';
import type { Log } from './log.ts';

/** opencode has no field for a denial, only this wording of its own. */
const DENIAL = /^The user (has specified a rule|rejected permission)/;

export function opencodeEvents(log: Log, report: Reporter): { handlers: Handlers; end(): void } {
  let inStep = false;
  const handlers: Handlers = {
    step_start(event) {
      inStep = true;
      report.session(textAt(event, 'sessionID'));
    },
    text: (event) => report.said(textAt(event, 'part.text')),
    // It comes once the tool has finished.
    tool_use(event) {
      const [id, state] = [textAt(event, 'part.callID'), valueAt(event, 'part.state')];
      report.toolStarted(id, textAt(event, 'part.tool'), describeInput(valueAt(state, 'input')));
      report.toolEnded(id);
      if (DENIAL.test(textAt(state, 'error'))) report.denied(textAt(state, 'input.command'));
    },
    step_finish(event) {
      inStep = false;
      const count = (name: string) => amountAt(event, `part.tokens.${name}`) ?? 0;
      const tokens = {
        input: count('input'),
        output: count('output') + count('reasoning'),
        cacheRead: count('cache.read'),
        cacheWrite: count('cache.write'),
      };
      const costUsd = amountAt(event, 'part.cost');
      const usage = tokens.output > 0 ? { model: log.model, tokens, costUsd } : { costUsd: costUsd || undefined };
      report.response(textAt(event, 'part.id'), usage);
      if (textAt(event, 'part.reason') === 'tool-calls') report.continuing();
    },
    error(event) {
      const name = textAt(event, 'error.name');
      const message = textAt(event, 'error.data.message') || name;
      const status = name === 'ProviderAuthError' ? 401 : amountAt(event, 'error.data.statusCode');
      const waitSeconds = Number(textAt(event, 'error.data.responseHeaders.retry-after'));
      // After this one it compacts the conversation and goes on.
      if (name !== 'ContextOverflowError') report.fault(faultForStatus(status, message, waitSeconds * 1000));
    },
  };
  return {
    handlers,
    end() {
      // A step's cost comes after its tools have run, so one that was cut short leaves the total incomplete.
      if (inStep) report.response('unfinished', {});
    },
  };
}
