import * as z from 'zod';
import type { ConditionKind } from '../../model/check.ts';
import { commandCondition } from '../defaults.ts';
import { isMapping } from '../values/mistake.ts';
import { parseRegex, parseUrl } from '../values/notations.ts';
import { parseBound, wholeNumber } from '../values/quantities.ts';
import { alternatives } from '../values/words.ts';
import { bodyKeys, gatherBody } from './body.ts';
import { choice, command, duration, field, objectTo, optional, percent, text, word } from './fields.ts';

const commonKeys = {
  name: optional(text, 'What reports call it. Default: its command, path or text.'),
  timeout: optional(duration, 'How long one evaluation may take.'),
  cwd: optional(text, 'The folder that it is evaluated in, relative to the workspace folder.'),
};

const bound = field(parseBound, { type: ['number', 'string'] });
const times = field(wholeNumber(1, 1000), { type: 'integer', minimum: 1, examples: [3, 10] });
const httpStatus = field(wholeNumber(100, 599), { type: 'integer', examples: [200, 204, 404] });

const KINDS = {
  run: keys({
    run: command.describe('Holds when the command exits 0 and, if it is a test run, the tests really ran.'),
    results: optional(text, 'A JUnit XML or TAP file that the command writes. It is read in place of the output.'),
    quick: optional(command, 'A fast command that must pass before the real one is tried.'),
    repeat: optional(times, 'How many times in a row it must pass. Default: 1.'),
    ...bodyKeys,
  })
    .transform(gatherBody)
    .transform(({ run, ...rest }) => ({ ...commandCondition(run), ...rest })),

  regression: keys({
    regression: command.describe(
      "Holds when the command passes now, and the maker's new tests fail on the starting source.",
    ),
  }).transform(({ regression, ...rest }) => ({ kind: 'regression' as const, command: regression, ...rest })),

  coverage: keys({
    coverage: command.describe('Holds when the command exits 0 with coverage of `atLeast`.'),
    atLeast: percent.describe('The lowest coverage that will do.'),
    metric: optional(word(['lines', 'statements', 'branches', 'functions']), 'What is covered. Default: `lines`.'),
    results: optional(text, 'An lcov, Cobertura or Istanbul summary file that it writes. Default: its output.'),
  }).transform(({ coverage, metric, ...rest }) => ({
    kind: 'coverage' as const,
    command: coverage,
    metric: metric ?? 'lines',
    ...rest,
  })),

  number: keys({
    number: command.describe('Holds when the number that the command prints is `atLeast` or `atMost` a bound.'),
    atLeast: optional(bound, 'The lowest value that will do.'),
    atMost: optional(bound, 'The highest value that will do.'),
    pattern: optional(field(parseRegex, { type: 'string' }), 'A regular expression whose first group is the number.'),
  })
    .superRefine(({ atLeast, atMost }, context) => {
      if (atLeast === undefined && atMost === undefined) {
        objectTo(context, 'number', 'A `number` condition needs a bound. Add `atMost: 0`, or `atLeast`.');
      } else if ((atLeast ?? -Infinity) > (atMost ?? Infinity)) {
        objectTo(context, 'atLeast', `No number is at least ${atLeast} and at most ${atMost}. Swap the two.`);
      }
    })
    .transform(({ number, ...rest }) => ({ kind: 'number' as const, command: number, ...rest })),

  file: keys({
    file: text.describe('Holds when the file exists and is not empty. A `.json` file must also parse.'),
    ...bodyKeys,
  })
    .transform(gatherBody)
    .transform(({ file, ...rest }) => ({ kind: 'file' as const, path: file, ...rest })),

  http: keys({
    http: field(parseUrl, { type: 'string' }).describe('Holds when the URL answers with `status`.'),
    status: optional(httpStatus, 'The status code that it must answer with. Default: 200.'),
    start: optional(command, 'A command that serves the URL. It is started for each check, and ended after it.'),
    ...bodyKeys,
  })
    .transform(gatherBody)
    .transform(({ http, status = 200, ...rest }) => ({ kind: 'http' as const, url: http, status, ...rest })),

  checklist: keys({
    checklist: text.describe('Holds when every item of the Markdown task list or `prd.json` is accepted.'),
  }).transform(({ checklist, ...rest }) => ({ kind: 'checklist' as const, path: checklist, ...rest })),

  judge: keys({
    judge: text.describe('Holds when the checker finds the statement true.'),
  }).transform(({ judge, ...rest }) => ({ kind: 'judge' as const, statement: judge, ...rest })),

  signal: keys({
    signal: text.describe("Holds when the maker's last message has the phrase. Refused as the only condition."),
  }).transform(({ signal, ...rest }) => ({ kind: 'signal' as const, phrase: signal, ...rest })),
} satisfies Record<ConditionKind, z.ZodType>;

export const CONDITION_KINDS = Object.keys(KINDS) as ConditionKind[];

const bareCommand = command.transform((line) => ({ ...commandCondition(line), timeout: undefined }));

/** Refuses a mapping that names no kind, or several. */
const unclear = z.custom<Record<string, unknown>>().superRefine((input, context) => {
  const [first, second] = kindsIn(input);
  const [key] = Object.keys(input);
  if (second) {
    objectTo(context, second, `\`${first}\` and \`${second}\` are two conditions. Start each with its own \`-\`.`);
  } else if (key !== undefined && Object.keys(input).some((name) => !(name in commonKeys))) {
    context.addIssue({ code: 'unrecognized_keys', keys: Object.keys(input), input });
  } else {
    context.addIssue({ code: 'custom', message: `needs one of ${alternatives(CONDITION_KINDS)}.` });
  }
});

export const conditionSchema = choice([bareCommand, ...Object.values(KINDS)], (input) => {
  if (!isMapping(input)) return bareCommand;
  const [kind, another] = kindsIn(input);
  return kind && !another ? KINDS[kind] : unclear;
}).transform(({ timeout, ...rest }) => (timeout === undefined ? rest : { ...rest, timeoutMs: timeout }) as Stated);

/** A condition before it has been given its default name. */
export type Stated = WithTimeoutMs<z.output<(typeof KINDS)[ConditionKind]>>;
type WithTimeoutMs<Each> = Each extends unknown ? Omit<Each, 'timeout'> & { timeoutMs?: number } : never;

export function kindsIn(condition: Record<string, unknown>): ConditionKind[] {
  return Object.keys(condition).filter((key): key is ConditionKind => Object.hasOwn(KINDS, key));
}

function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject({ ...shape, ...commonKeys });
}
