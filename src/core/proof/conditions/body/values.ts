import { isDeepStrictEqual } from 'node:util';
import { type JSONValue, jsonpath } from 'json-p3';
import type { BodyOptions } from '../../../config/schema.ts';
import { clip, listSome, plural } from '../../../model/format.ts';
import { isObject } from '../../../readers/json.ts';
import { bounded } from '../bounded.ts';
import { formatShare } from '../share.ts';
import type { Expectation } from './expectation.ts';

/** What `at` picked out. A path with a wildcard or a filter picks out the list of its matches. */
interface Part {
  name: string;
  value: unknown;
  isMatches: boolean;
}

/** `at`, with `equals`, `minItems` and `having`. */
export function expectValues(document: unknown, options: BodyOptions, timeoutMs: number): Expectation[] {
  const judged = bounded('looking into the JSON', () => judge(document, options), timeoutMs);
  return 'value' in judged ? judged.value : [{ option: 'at', status: 'error', says: judged.problem }];
}

function judge(document: unknown, { at, equals, minItems, having, atLeast = 100 }: BodyOptions): Expectation[] {
  const query = jsonpath.compile(at ?? '$');
  const values = Array.from(query.lazyQuery(document as JSONValue), (node) => node.value);
  const isMatches = !query.singularQuery();
  const part = { name: at ?? 'it', value: isMatches ? values : values[0], isMatches };
  const missing: Expectation = { option: 'at', status: 'fails', says: `has nothing at ${at}` };
  if (part.value === undefined) return [missing];

  const expectations = [
    equals !== undefined && expectEqual(part, equals),
    minItems !== undefined && expectItems(part, minItems),
    having !== undefined && expectField(part, having, atLeast),
  ].filter((expectation) => expectation !== false);
  if (expectations.length > 0) return expectations;
  return [values.length > 0 ? { option: 'at', status: 'holds', says: `has a value at ${at}` } : missing];
}

function expectEqual({ name, value, isMatches }: Part, wanted: unknown): Expectation {
  const matches = isMatches ? (value as unknown[]) : [];
  const equal = matches.filter((match) => isDeepStrictEqual(match, wanted)).length;
  if (isDeepStrictEqual(value, wanted) || (equal > 0 && equal === matches.length)) {
    return { option: 'equals', status: 'holds', says: `${name} is ${show(wanted)}` };
  }
  const says = `${name} is ${show(value)}; wants ${isMatches && !Array.isArray(wanted) ? 'each to be ' : ''}${show(wanted)}`;
  return { option: 'equals', status: 'fails', says, nearness: equal / (matches.length || 1) };
}

function expectItems({ name, value }: Part, least: number): Expectation {
  if (!Array.isArray(value)) return notAList('minItems', name, value);
  const says = `${name} has ${plural(value.length, 'item')}; wants at least ${least}`;
  return {
    option: 'minItems',
    status: value.length >= least ? 'holds' : 'fails',
    says,
    nearness: value.length / least,
  };
}

function expectField({ name, value }: Part, field: string, atLeast: number): Expectation {
  if (!Array.isArray(value)) return notAList('having', name, value);
  if (value.length === 0) return { option: 'having', status: 'fails', says: `${name} has no items to have "${field}"` };
  const lacking = value.flatMap((item, index) => (isFilled(fieldOf(item, field)) ? [] : `[${index}]`));
  const filled = value.length - lacking.length;
  const percent = (100 * filled) / value.length;
  const says = `${filled} of ${plural(value.length, 'item')} have "${field}" (${formatShare(percent)}); wants at least ${atLeast}%`;
  if (percent >= atLeast) return { option: 'having', status: 'holds', says };
  const details = [`${says}. It is missing or blank in ${listSome(lacking, 10)}.`];
  return { option: 'having', status: 'fails', says, details, nearness: percent / atLeast };
}

/** A key with a dot in it, or else a path through nested objects. */
function fieldOf(item: unknown, field: string): unknown {
  const own = (inside: unknown, key: string) =>
    isObject(inside) && Object.hasOwn(inside, key) ? inside[key] : undefined;
  return own(item, field) ?? field.split('.').reduce(own, item);
}

/** A placeholder is no value. `0` and `false` are. */
function isFilled(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() !== '';
  return typeof value === 'object' ? value !== null && Object.keys(value).length > 0 : value !== undefined;
}

function notAList(option: string, name: string, value: unknown): Expectation {
  return { option, status: 'fails', says: `${name} is ${show(value)}; wants a list` };
}

function show(value: unknown): string {
  return clip(JSON.stringify(value), 120);
}
