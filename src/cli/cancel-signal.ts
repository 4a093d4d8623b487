export const CANCELLED = 130;

/**
 * Aborts on Ctrl-C, a request to terminate or a closed terminal, in place of the process dying. A repeat changes
 * nothing: wrappers such as npm deliver one Ctrl-C twice, and the run must still be recorded.
 */
export function cancelSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) process.on(name, () => controller.abort());
  return controller.signal;
}
