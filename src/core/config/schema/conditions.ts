import * as z from 'zod/mini';
import type { ConditionKind } from '../../model/check.ts';
import { isObject } from '../../readers/json.ts';
import { parseRegex, parseUrl } from '../values/notations.ts';
import { parseBound, wholeNumber } from '../values/quantities.ts';
import { alternatives } from '../values/words.ts';
import { bodyKeys, gatherBody } from './body.ts';
import {
  choice,
  command,
  duration,
  type Faults,
  field,
  into,
  optional,
  percent,
  refuseKey,
  required,
  text,
  word,
} from './fields.ts';

const commonKeys = {
  name: optional(text, 'What reports call it. Default: its command, path or text.'),
  timeout: optional(duration, 'How long one check of it may take.'),
  cwd: optional(text, 'The folder that it is checked in, relative to the workspace folder.'),
};

const bound = field(parseBound, { type: ['number', 'string'] });
const times = field(wholeNumber(1, 1000), { type: 'integer', minimum: 1, examples: [3, 10] });
const httpStatus = field(wholeNumber(100, 599), { type: 'integer', examples: [200, 204, 404] });

const results = optional(
  text,
  "The JUnit XML or TAP that the command writes: a file, a folder or a glob. It is read instead of the command's output.",
);

const KINDS = {
  run: kind(
    {
      run: required(command, 'Holds when the command exits 0 and, if it is a test run, the tests really ran.'),
      results,
      quick: optional(command, 'A fast command that must pass before the real one is tried.'),
      repeat: optional(times, 'How many times in a row it must pass. Default: 1.'),
      ...bodyKeys,
    },
    ({ run, repeat = 1, ...rest }, faults) => {
      // A schedule is enabled for a hash of the loop, so the order of these keys must stay as it is.
      const { body, ...options } = gatherBody(rest, faults);
      return { kind: 'run' as const, command: run, repeat, body, ...options };
    },
  ),

  unbroken: kind(
    {
      unbroken: required(
        command,
        'Holds when every test that passed at the start still passes, and so does every new one. For a linter: no new problem.',
      ),
      results,
      test: optional(text, 'A test that must pass even if it failed at the start, given by its name or a part of it.'),
    },
    ({ unbroken, ...rest }) => ({ kind: 'unbroken' as const, command: unbroken, ...rest }),
  ),

  regression: kind(
    {
      regression: required(
        command,
        "Holds when the command passes now, and the agent's new tests fail on the old code.",
      ),
    },
    ({ regression, ...rest }) => ({ kind: 'regression' as const, command: regression, ...rest }),
  ),

  coverage: kind(
    {
      coverage: required(command, 'Holds when the command exits 0 with coverage of `atLeast`.'),
      atLeast: required(percent, 'The lowest coverage that passes.'),
      metric: optional(word(['lines', 'statements', 'branches', 'functions']), 'What is covered. Default: `lines`.'),
      results: optional(
        text,
        'The lcov, Cobertura, Istanbul or Go report that it writes: a file, or a folder or glob whose files are added up. Default: its output.',
      ),
    },
    ({ coverage, metric, ...rest }) => ({
      kind: 'coverage' as const,
      command: coverage,
      metric: metric ?? 'lines',
      ...rest,
    }),
  ),

  number: kind(
    {
      number: required(command, 'Holds when the number that the command prints is `atLeast` or `atMost` a bound.'),
      atLeast: optional(bound, 'The lowest value that passes.'),
      atMost: optional(bound, 'The highest value that passes.'),
      pattern: optional(field(parseRegex, { type: 'string' }), 'A regular expression whose first group is the number.'),
    },
    ({ number, ...rest }, faults) => ({ kind: 'number' as const, command: number, ...withBounds(rest, faults) }),
  ),

  file: kind(
    {
      file: required(text, 'Holds when the file exists and is not empty. A `.json` file must also parse.'),
      ...bodyKeys,
    },
    ({ file, ...rest }, faults) => ({ kind: 'file' as const, path: file, ...gatherBody(rest, faults) }),
  ),

  http: kind(
    {
      http: required(field(parseUrl, { type: 'string' }), 'Holds when the URL answers with `status`.'),
      status: optional(httpStatus, 'The status code that it must answer with. Default: 200.'),
      start: optional(command, 'A command that serves the URL. It is started for each check, and ended after it.'),
      ...bodyKeys,
    },
    ({ http, status = 200, ...rest }, faults) => ({
      kind: 'http' as const,
      url: http,
      status,
      ...gatherBody(rest, faults),
    }),
  ),

  checklist: kind(
    {
      checklist: required(text, 'Holds when every item of the Markdown task list or `prd.json` is accepted.'),
    },
    ({ checklist, ...rest }) => ({ kind: 'checklist' as const, path: checklist, ...rest }),
  ),

  judge: kind(
    {
      judge: required(text, 'Holds when the checker finds the statement true.'),
    },
    ({ judge, ...rest }) => ({ kind: 'judge' as const, statement: judge, ...rest }),
  ),

  signal: kind(
    {
      signal: required(text, "Holds when the agent's last message has the phrase. It cannot be the only condition."),
    },
    ({ signal, ...rest }) => ({ kind: 'signal' as const, phrase: signal, ...rest }),
  ),
} satisfies Record<ConditionKind, z.ZodMiniType>;

export const CONDITION_KINDS = Object.keys(KINDS) as ConditionKind[];

const bareCommand = into(command, (run) => KINDS.run.parse({ run }));

/** Refuses a mapping that names no kind, or several. */
const unclear = z.transform((input: Record<string, unknown>, faults) => {
  const [first, second] = kindsIn(input);
  const keys = Object.keys(input);
  if (second) {
    refuseKey(faults, [second], `\`${first}\` and \`${second}\` are two conditions. Start each with its own \`-\`.`);
  } else if (keys.length > 0) {
    faults.issues.push({ code: 'unrecognized_keys', keys, input });
  } else {
    faults.issues.push({ code: 'custom', message: `needs one of ${alternatives(CONDITION_KINDS)}.`, input });
  }
});

export const conditionSchema = into(
  choice([bareCommand, ...Object.values(KINDS)], formOf),
  ({ timeout, ...rest }) => (timeout === undefined ? rest : { ...rest, timeoutMs: timeout }) as UnnamedCondition,
);

/** A condition before it has been given its default name. */
export type UnnamedCondition = WithTimeoutMs<z.output<(typeof KINDS)[ConditionKind]>>;
export type Condition = UnnamedCondition & { name: string };

type WithTimeoutMs<Each> = Each extends unknown ? Omit<Each, 'timeout'> & { timeoutMs?: number } : never;

export function kindsIn(condition: Record<string, unknown>): ConditionKind[] {
  return Object.keys(condition).filter((key): key is ConditionKind => Object.hasOwn(KINDS, key));
}

function formOf(condition: unknown): z.ZodMiniType {
  if (!isObject(condition)) return bareCommand;
  const [only, another] = kindsIn(condition);
  return only && !another ? KINDS[only] : unclear;
}

function kind<Shape extends z.core.$ZodShape, Output>(
  shape: Shape,
  convert: (keys: z.output<z.ZodMiniObject<Shape & typeof commonKeys, z.core.$strict>>, faults: Faults) => Output,
) {
  return into(z.strictObject({ ...shape, ...commonKeys }), convert);
}

function withBounds<Keys extends { atLeast?: number | undefined; atMost?: number | undefined }>(
  keys: Keys,
  faults: Faults,
): Keys {
  const { atLeast, atMost } = keys;
  if (atLeast === undefined && atMost === undefined) {
    refuseKey(faults, ['number'], 'A `number` condition needs a bound. Add `atMost: 0`, or `atLeast`.');
  } else if ((atLeast ?? -Infinity) > (atMost ?? Infinity)) {
    refuseKey(faults, ['atLeast'], `No number is at least ${atLeast} and at most ${atMost}. Swap the two.`);
  }
  return keys;
}
