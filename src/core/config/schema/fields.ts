import * as z from 'zod/mini';
import { isObject } from '../../readers/json.ts';
import { expected, Mistake, type ValueParser } from '../values/mistake.ts';
import { parseGlob } from '../values/notations.ts';
import { parseCost, parseCount, parseDuration, parsePercent } from '../values/quantities.ts';
import { oneWordOf, parseCommand, parseSwitch, parseText } from '../values/words.ts';

/** Where a step of the schema reports its faults. */
export type Faults = Pick<z.core.ParsePayload, 'issues' | 'value'>;

/** What a custom issue carries to the code that turns it into a `Problem`. */
export interface IssueParams {
  /** A value to put in place of the one that was refused. */
  suggestion?: string | undefined;
  /** The message stands alone, and points at the key. Otherwise it follows the key's name, and points at the value. */
  aboutKey?: boolean;
}

export const text = field(parseText, { type: 'string' });
export const command = field(parseCommand, { type: 'string', format: 'command' });
export const glob = field(parseGlob, { type: 'string' });
export const onOrOff = field(parseSwitch, { type: 'boolean', examples: [true, false] });
export const count = field(parseCount, { type: 'integer', minimum: 1 });
export const cost = field(parseCost, { type: ['number', 'string'], examples: [1, 5, 20] });
export const duration = field(parseDuration, { type: 'string', examples: ['90s', '30m', '1h30m'] });
export const percent = field(parsePercent, { type: ['number', 'string'], examples: ['80%', '90%', '100%'] });

/** A value read by one of Donewhen's own parsers. `jsonSchema` says what it takes. */
export function field<T>(parse: ValueParser<T>, jsonSchema: z.core.GlobalMeta) {
  return into(annotated(z.unknown(), jsonSchema), (input, faults) => {
    const value = parse(input);
    return value instanceof Mistake ? refuse(faults, value) : value;
  });
}

export function word<const Word extends string>(words: readonly Word[]) {
  return field(oneWordOf(words), { type: 'string', enum: words });
}

/** A key that must be there. The description is its hover, and its row in the reference. */
export function required<T extends z.ZodMiniType>(schema: T, description: string) {
  return schema.check(z.describe(description));
}

/** A key that may be left out. */
export function optional<T extends z.ZodMiniType>(schema: T, description: string) {
  return annotated(z.optional(schema), { description });
}

export function mapping<Shape extends z.core.$ZodShape>(shape: Shape, example: string) {
  const error = ({ code, input }: z.core.$ZodRawIssue) =>
    code === 'invalid_type' ? expected(`a mapping such as ${example}`, input).message : undefined;
  return z.strictObject(shape, { error });
}

/** A section with every line commented out is as good as an empty one. */
export function orEmpty<T extends z.ZodMiniType>(schema: T) {
  return z.pipe(
    z.transform((input): unknown => input ?? {}),
    schema,
  );
}

/** A list, where one item may stand for a list of one. */
export function list<T extends z.ZodMiniType>(item: T, most = 1000) {
  const asList = z.transform((input, faults): unknown => {
    const items = [input ?? []].flat();
    return items.length <= most ? items : refuse(faults, new Mistake(`has at most ${most} items.`));
  });
  return z.pipe(asList, z.array(item) as z.ZodMiniType<z.output<T>[]>);
}

/** A union that tries only the option that was meant, and so reports only its faults. */
export function choice<const Options extends readonly z.ZodMiniType[]>(
  options: Options,
  meant: (input: unknown) => z.ZodMiniType,
) {
  const jsonSchema = {
    get anyOf() {
      return options.map(jsonSchemaOf).map(({ $schema, ...option }) => option);
    },
  };
  return into(annotated(z.unknown(), jsonSchema), (input, faults) => {
    const { data, error } = meant(input).safeParse(input);
    for (const issue of error?.issues ?? []) faults.issues.push({ ...issue, input } as z.core.$ZodRawIssue);
    return data as z.output<Options[number]>;
  });
}

export function wordOrMapping<Word extends z.ZodMiniType, Mapping extends z.ZodMiniType>(short: Word, long: Mapping) {
  return choice([short, long], (input) => (isObject(input) ? long : short));
}

/** Turns what `schema` has read into what a run uses, and may object to it. */
export function into<T extends z.ZodMiniType, Output>(
  schema: T,
  convert: (read: z.output<T>, faults: Faults) => Output,
) {
  // Zod carries on past an unknown key, and what follows from a misspelt one would only mislead.
  return z.pipe(
    schema,
    z.transform((read: z.output<T>, faults) => (faults.issues.length > 0 ? z.NEVER : convert(read, faults))),
  );
}

/** Reports a fault in how keys go together, at one of them. */
export function refuseKey(faults: Faults, path: PropertyKey[], message: string): void {
  const params: IssueParams = { aboutKey: true };
  faults.issues.push({ code: 'custom', message, path, input: faults.value, params });
}

export function jsonSchemaOf(schema: z.ZodMiniType) {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
}

function annotated<T extends z.ZodMiniType>(schema: T, jsonSchema: z.core.GlobalMeta): T {
  z.globalRegistry.add(schema as z.ZodMiniType, jsonSchema);
  return schema;
}

function refuse(faults: Faults, { message, suggestion }: Mistake): never {
  const params: IssueParams = { suggestion };
  faults.issues.push({ code: 'custom', message, input: faults.value, params });
  return z.NEVER;
}
