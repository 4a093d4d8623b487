/**
 * Why something could not start, in words that name the cause and the fix. Front ends show the message as it is
 * (exit 2 on the command line). Any other error is a fault in Donewhen itself.
 */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  /** Stable and in kebab case, for scripts: `bad-loop`, `no-agent`, `locked`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
