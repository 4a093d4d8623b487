import type { AgentFault } from '../../model/check.ts';
import type { Reporter } from '../conversation.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';

/** An error that opencode will not retry is on stdout well within this time, and its first retry is too. */
const RETRY_MS = 3000;

export interface Log {
  model?: string;
  read(line: string): void;
  /** Reports the error that opencode is quietly waiting out, if it has been for long. */
  checkRetry(): void;
}

/** opencode prints no event while it runs a command or retries a request. Its log, in logfmt on stderr, has both. */
export function followLog(report: Reporter): Log {
  let failures = 0;
  let failed: { fault: AgentFault; at: number } | undefined;

  const log: Log = {
    read(line) {
      const field = (name: string) => fieldOf(line, name);
      switch (field('message')) {
        case 'evaluated':
          if (field('permission') === 'bash') report.toolRunning('command');
          break;
        case 'loop':
          failures = 0;
          report.toolEnded('command');
          break;
        case 'stream':
          log.model = field('modelID');
          failed = undefined;
          break;
        case 'stream error': {
          // The log has the server's words, but not its status.
          const message = field('error.error') ?? '';
          const status = /rate.?limit|quota|usage limit|too many|\b429\b/i.test(message) ? 429 : UNREACHABLE;
          failed = { fault: faultForStatus(status, message), at: performance.now() };
          if (!mayRetry(failed.fault, ++failures)) report.fault(failed.fault);
          break;
        }
        case 'exiting loop':
          report.finished();
      }
    },
    checkRetry() {
      if (failed && performance.now() - failed.at > RETRY_MS) report.fault(failed.fault);
    },
  };
  return log;
}

function fieldOf(line: string, name: string): string | undefined {
  if (!line.startsWith('timestamp=')) return undefined;
  for (const [, key, quoted, bare] of line.slice(0, 4000).matchAll(/ ([\w.]+)=(?:"((?:\\.|[^"\\])*)"|(\S*))/g)) {
    if (key === name) return quoted ?? bare;
  }
  return undefined;
}
