import { relative } from 'node:path';
import { unquoteWord } from '../../project/commands/shell-steps.ts';
import type { AgentRequest } from '../agent.ts';
import type { Reporter } from '../conversation.ts';
import type { Handlers } from '../events.ts';
import { faultForStatus, UNREACHABLE } from '../faults.ts';
import { listAt, textAt, valueAt } from '../json.ts';
import { codexTokens, type Rollout } from './rollout.ts';

const TOOL_ITEMS = new Set(['command_execution', 'file_change', 'mcp_tool_call', 'web_search']);

/** Codex's error events have no status field. These are its own fixed wordings, never a model's. */
const WORDINGS: [RegExp, number][] = [
  [/^Quota exceeded/, 402],
  [/^Missing environment variable|access token could not be refreshed/, 401],
  [/experiencing high demand|is at capacity/, 500],
];

export function codexEvents({ cwd, model, resume }: AgentRequest, rollout: Rollout, report: Reporter): Handlers {
  const started = new Set<string>();
  const startTool = (item: unknown) => {
    const id = textAt(item, 'id');
    if (!TOOL_ITEMS.has(textAt(item, 'type')) || started.has(id)) return;
    started.add(id);
    report.toolStarted(id, ...describeTool(item, cwd));
  };

  return {
    'thread.started'(event) {
      rollout.threadId = textAt(event, 'thread_id');
      report.session(rollout.threadId);
    },
    'item.started': (event) => startTool(valueAt(event, 'item')),
    'item.completed'(event) {
      const item = valueAt(event, 'item');
      if (textAt(item, 'type') === 'agent_message') return report.said(textAt(item, 'text'));
      startTool(item);
      report.toolEnded(textAt(item, 'id'));
      // A command that failed without an exit code never ran: it asked to leave the sandbox.
      const refused = /^(failed|declined)$/.test(textAt(item, 'status')) && valueAt(item, 'exit_code') === null;
      if (refused) report.denied(bareCommand(item));
    },
    'turn.completed'(event) {
      rollout.read();
      const tokens = codexTokens(valueAt(event, 'usage'));
      if (!rollout.metered)
        report.notice("Codex's session file cannot be read, so its spend is not known during a turn.");
      // A resumed thread's total includes its earlier turns.
      if (!rollout.metered && tokens && !resume) {
        report.total([{ model, tokens }]);
      }
      report.finished();
    },
    // Retries without a status are left to Codex, which ends them by falling back from WebSockets to HTTP.
    error(event) {
      const retried = /^Reconnecting\.\.\. \d+\/\d+ \((.*)\)$/s.exec(textAt(event, 'message'))?.[1] ?? '';
      const status = statusIn(retried) ?? 0;
      if (status === 401 || status === 429 || status >= 500) report.fault(faultForStatus(status, retried));
    },
    'turn.failed'(event) {
      rollout.read();
      const message = textAt(event, 'error.message');
      const limited = rollout.errorKind === 'usage_limit_exceeded' || /^You.ve hit your usage limit/.test(message);
      const lost = /^(stream disconnected|Connection failed|error sending request)/i.test(message);
      const status = statusIn(message) ?? (limited ? 429 : lost ? UNREACHABLE : undefined);
      report.fault(faultForStatus(status, message, rollout.resetsAtMs && rollout.resetsAtMs - Date.now()));
    },
  };
}

function statusIn(message: string): number | undefined {
  const stated = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  return stated ? Number(stated) : WORDINGS.find(([wording]) => wording.test(message))?.[1];
}

function describeTool(item: unknown, cwd: string): [name: string, text: string] {
  const type = textAt(item, 'type');
  if (type === 'command_execution') return ['shell', bareCommand(item)];
  if (type !== 'file_change') return [textAt(item, 'tool') || type, textAt(item, 'query')];
  return [
    'edit',
    listAt(item, 'changes')
      .map((change) => relative(cwd, textAt(change, 'path')))
      .join(', '),
  ];
}

/** `npm test`, from `/bin/bash -lc 'npm test'`. */
function bareCommand(item: unknown): string {
  const command = textAt(item, 'command');
  const word = /^\S*sh -l?c (.*)$/s.exec(command)?.[1];
  return word === undefined ? command : unquoteWord(word);
}
