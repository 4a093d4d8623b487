import { clip } from '../../model/format.ts';
import { isObject } from '../../readers/json.ts';

/** Why a value was refused. The message continues a sentence that starts with the key or the flag. */
export class Mistake {
  readonly message: string;
  /** The value that was probably meant. */
  readonly suggestion: string | undefined;

  constructor(message: string, suggestion?: string) {
    this.message = suggestion === undefined ? message : `${message} Did you mean ${code(suggestion)}?`;
    this.suggestion = suggestion;
  }
}

/** Loop files, flags and goal sentences all read their values through these. */
export type ValueParser<T> = (input: unknown) => T | Mistake;

export function expected(what: string, input: unknown, suggestion?: string): Mistake {
  return new Mistake(`must be ${what}, ${describe(input)}.`, suggestion);
}

/** Someone's text inside a message: short, on one line, and with nothing that a terminal would act on. */
export function code(text: string): string {
  return `\`${clip(text, 80).replace(/\p{Cc}+/gu, ' ')}\``;
}

function describe(input: unknown): string {
  if (Array.isArray(input)) return 'not a list';
  if (isObject(input)) return 'not a mapping';
  return String(input ?? '').trim() === '' ? 'but it is empty' : `not ${code(String(input))}`;
}
