import type * as z from 'zod/mini';
import { isObject } from '../../readers/json.ts';
import { parseJsonPath, parseJsonValue, parseRegex, parseSought } from '../values/notations.ts';
import { wholeNumber } from '../values/quantities.ts';
import { parseText } from '../values/words.ts';
import { type Faults, field, optional, percent, refuseKey, text } from './fields.ts';

/** What can be asked of a file's content, a response's body or a command's stdout. */
export const bodyKeys = {
  contains: optional(field(parseSought, { type: ['string', 'number'] }), 'Text that it must contain.'),
  matches: optional(field(parseRegex, { type: 'string' }), 'A JavaScript regular expression that it must match.'),
  schema: optional(
    field((input): string | object => (isObject(input) ? input : parseText(input)), { type: ['string', 'object'] }),
    'A JSON Schema that it must satisfy: the path of one, or the schema itself.',
  ),
  at: optional(
    field(parseJsonPath, { type: 'string', examples: ['$.status', '$.items'] }),
    'A JSONPath to the part that `equals`, `minItems` and `having` look at.',
  ),
  equals: optional(field(parseJsonValue, {}), 'The JSON value that it must be.'),
  minItems: optional(field(wholeNumber(0, 1e9), { type: 'integer', minimum: 0 }), 'The fewest items that it may have.'),
  having: optional(text, 'A field that its items must have.'),
  atLeast: optional(percent, 'The share of the items that must have the `having` field. Default: all of them.'),
};

export type BodyOptions = z.output<z.ZodMiniObject<typeof bodyKeys>>;

/** Moves the body options among a condition's keys under `body`. */
export function gatherBody<Keys extends BodyOptions>(keys: Keys, faults: Faults) {
  if (keys.atLeast !== undefined && keys.having === undefined) {
    const advice = 'Add `having: FIELD`, or measure with a `coverage` or `number` condition.';
    refuseKey(faults, ['atLeast'], `Here \`atLeast\` is the share of items that have a field. ${advice}`);
  }
  const entries = Object.entries(keys);
  const body: BodyOptions = Object.fromEntries(entries.filter(([key]) => key in bodyKeys));
  const others = Object.fromEntries(entries.filter(([key]) => !(key in bodyKeys))) as Omit<Keys, keyof BodyOptions>;
  return { ...others, body };
}
