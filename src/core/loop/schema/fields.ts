import * as z from 'zod';
import { parseGlob } from '../values/glob.ts';
import { expected, isMapping, Mistake, type ValueParser } from '../values/mistake.ts';
import { parseCost, parseCount, parseDuration, parsePercent } from '../values/quantities.ts';
import { oneWordOf, parseCommand, parseText } from '../values/words.ts';

// A loop file is parsed once or twice, which never repays compiling a parser for each mapping.
z.config({ jitless: true });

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
export const count = field(parseCount, { type: 'integer', minimum: 1 });
export const cost = field(parseCost, { type: ['number', 'string'], examples: [1, 5, 20] });
export const duration = field(parseDuration, { type: 'string', examples: ['90s', '30m', '1h30m'] });
export const percent = field(parsePercent, { type: ['number', 'string'], examples: ['80%', '90%', '100%'] });

/** A value read by one of Donewhen's own parsers. `jsonSchema` says what it takes. */
export function field<T>(parse: ValueParser<T>, jsonSchema: Record<string, unknown>) {
  const read = (input: unknown, context: z.RefinementCtx) => {
    const value = parse(input);
    return value instanceof Mistake ? refuse(context, value) : value;
  };
  return z.unknown().meta(jsonSchema).transform(read);
}

export function word<const Word extends string>(words: readonly Word[]) {
  return field(oneWordOf(words), { type: 'string', enum: words });
}

/** A key that may be left out. The description is its hover, and its row in the reference. */
export function optional<T extends z.ZodType>(schema: T, description: string) {
  return schema.optional().describe(description);
}

export function mapping<Shape extends z.ZodRawShape>(shape: Shape, example: string) {
  const error = ({ code, input }: z.core.$ZodRawIssue) =>
    code === 'invalid_type' ? expected(`a mapping such as ${example}`, input).message : undefined;
  return z.strictObject(shape, { error });
}

/** A section with every line commented out is as good as an empty one. */
export function orEmpty<T extends z.ZodType>(schema: T) {
  return z.preprocess((input) => input ?? {}, schema);
}

/** A list, where one item may stand for a list of one. */
export function list<T extends z.ZodType>(item: T, most = 1000) {
  return z.preprocess((input, context) => {
    const items = [input ?? []].flat();
    return items.length <= most ? items : refuse(context, new Mistake(`has at most ${most} items.`));
  }, z.array(item));
}

/** A union that reports the faults of the one option that was meant, instead of those of all of them. */
export function choice<const Options extends readonly z.ZodType[]>(
  options: Options,
  meant: (input: unknown) => z.ZodType,
) {
  return z.preprocess((input, context) => {
    for (const issue of meant(input).safeParse(input).error?.issues ?? []) {
      context.issues.push({ ...issue, input } as z.core.$ZodRawIssue);
    }
    return input;
  }, z.union(options));
}

export function wordOrMapping<Word extends z.ZodType, Mapping extends z.ZodType>(short: Word, long: Mapping) {
  return choice([short, long], (input) => (isMapping(input) ? long : short));
}

/** Reports a fault in how keys go together, at one of them. */
export function objectTo(context: z.RefinementCtx, key: string, message: string): void {
  context.addIssue({ code: 'custom', message, path: [key], params: { aboutKey: true } satisfies IssueParams });
}

function refuse(context: z.RefinementCtx, { message, suggestion }: Mistake): never {
  context.issues.push({ code: 'custom', message, input: context.value, params: { suggestion } satisfies IssueParams });
  return z.NEVER;
}
