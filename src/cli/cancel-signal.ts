import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { warn } from './output.ts';

let cancellation: AbortSignal | undefined;

/**
 * Aborts on Ctrl-C, a request to terminate or a closed terminal, in place of the process dying. A repeat changes
 * nothing: wrappers such as npm deliver one Ctrl-C twice, and the run must still be recorded.
 */
export function cancelSignal(): AbortSignal {
  cancellation ??= listen();
  return cancellation;
}

function listen(): AbortSignal {
  const controller = new AbortController();
  // The terminal has echoed "^C" at the start of our next line.
  process.once('SIGINT', () => isatty(2) && warn(''));
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) process.on(name, () => controller.abort());
  outliveTerminal();
  return controller.signal;
}

/** As it exits, Node restores its terminal's settings, and aborts if that has hung up. It skips what is closed. */
function outliveTerminal(): void {
  const terminals = [0, 1, 2].filter(isatty);
  process.once('exit', () => {
    for (const descriptor of terminals) {
      if (!isatty(descriptor)) closeSync(descriptor);
    }
  });
}
