import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { plural } from '../../../model/format.ts';
import { isObject, readJsonText } from '../../../readers/json.ts';
import { bounded } from '../bounded.ts';
import type { Context } from '../kind.ts';
import type { Expectation } from './expectation.ts';

const option = 'schema';
/** The standard has these, and the library does not. */
const UNCHECKED_FORMATS = { iri: true, 'iri-reference': true, 'idn-email': true, 'idn-hostname': true } as const;

export async function expectSchema(
  value: unknown,
  schema: string | object,
  { cwd, timeoutMs }: Pick<Context, 'cwd' | 'timeoutMs'>,
): Promise<Expectation> {
  const name = typeof schema === 'string' ? `the schema ${schema}` : 'the schema';
  let validate: ValidateFunction;
  try {
    validate = compile(typeof schema === 'string' ? await load(resolve(cwd, schema)) : schema);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      option,
      status: 'error',
      says: code === 'ENOENT' ? `${name} does not exist` : `${name} cannot be used: ${message}`,
    };
  }
  const verdict = bounded(name, () => validate(value), timeoutMs);
  if ('problem' in verdict) return { option, status: 'error', says: verdict.problem };
  if (verdict.value) return { option, status: 'holds', says: `fits ${name}` };
  const errors = validate.errors ?? [];
  const details = errors.slice(0, 20).map(describe);
  const says = `breaks ${name} in ${plural(errors.length, 'place')}: ${details[0]}`;
  return { option, status: 'fails', says, details, nearness: 1 / (1 + errors.length) };
}

async function load(path: string): Promise<unknown> {
  const parsed = readJsonText(await readFile(path, 'utf8'));
  if ('problem' in parsed) throw new Error(parsed.problem);
  return parsed.value;
}

/** An unknown keyword or format is refused, since a misspelt one would let everything through. Those that start `x-` are notes. */
function compile(schema: unknown): ValidateFunction {
  if (!isObject(schema)) throw new Error('it is not a JSON object');
  // An asynchronous schema would answer with a promise, which is truthy.
  const { $schema, $async: _, ...rules } = schema;
  const Validator = /draft-0\d/.test(String($schema)) ? Ajv : /2019-09/.test(String($schema)) ? Ajv2019 : Ajv2020;
  const keywords = [...new Set(JSON.stringify(rules).match(/(?<=")x-[\w-]+(?=":)/g))];
  const options = {
    allErrors: true,
    strictTypes: false,
    strictTuples: false,
    logger: false,
  } as const;
  const validator = new Validator({ ...options, allowMatchingProperties: true, keywords, formats: UNCHECKED_FORMATS });
  return addFormats.default(validator).compile(rules);
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const named = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || 'the top level'} ${message}${named === undefined ? '' : `: ${JSON.stringify(named)}`}`;
}
