import * as z from 'zod/mini';
import type { ConditionKind } from '../model/check.ts';
import type { Issue } from '../model/pull-request.ts';
import { emptyLoop, inOrder, nameConditions } from './defaults.ts';
import { agentSchema, checkerSchema } from './schema/agents.ts';
import { capsSchema } from './schema/caps.ts';
import { type Condition, conditionSchema } from './schema/conditions.ts';
import * as is from './schema/fields.ts';
import { expected } from './values/mistake.ts';
import { parseBranch, parseCron } from './values/notations.ts';
import { parseLiteral } from './values/words.ts';

export type { AgentSpec, CheckerSpec } from './schema/agents.ts';
export type { BodyOptions } from './schema/body.ts';
export type { Condition } from './schema/conditions.ts';

/** `issue` is no key of the file: `run --issue` adds it. */
export type Loop = z.output<typeof loopSchema> & { issue?: Issue };
export type ConditionOf<Kind extends ConditionKind> = Extract<Condition, { kind: Kind }>;

export const MOST_CONDITIONS = 100;

const version = is.field((input) => (Number(input) === 1 ? 1 : expected('1, the only version so far', input)), {
  enum: [1],
});

const env = z.record(
  z.string().check(z.regex(/^[^=\s\0]+$/)),
  is.field(parseLiteral, { type: ['string', 'number', 'boolean'] }),
  {
    error: ({ code, input }) =>
      code === 'invalid_key'
        ? 'is not a variable name. Write `NAME: value`.'
        : expected('a mapping such as { TZ: UTC }', input).message,
  },
);

const scheduleKeys = is.mapping(
  {
    cron: is.required(
      is.field(parseCron, { type: 'string', examples: ['0 3 * * *', '0 9 * * 1-5', '*/30 * * * *'] }),
      'When to check, in local time: minute, hour, day, month, weekday.',
    ),
    dailyCost: is.optional(is.cost, 'The most that scheduled runs of this loop may spend in a day, in US dollars.'),
  },
  '{ cron: "0 3 * * *" }',
);

const schedule = is.into(scheduleKeys, ({ cron, dailyCost }): { cron: string; dailyCostUsd?: number } =>
  dailyCost === undefined ? { cron } : { cron, dailyCostUsd: dailyCost },
);

const loopKeys = is.mapping(
  {
    goal: is.optional(is.text, 'What you want done, in your own words. Default: make the conditions hold.'),
    goalFile: is.optional(is.text, 'A file that holds the goal, relative to the workspace folder.'),
    done: is.required(
      is.list(conditionSchema, MOST_CONDITIONS),
      'The conditions, which must all hold. A plain command is short for `run: COMMAND`.',
    ),
    caps: is.optional(capsSchema, 'The limits at which the run is stopped. None of them can be switched off.'),
    agent: is.optional(
      agentSchema,
      'The maker: the agent that edits files. If you list several, the next takes over when one is stuck, out of quota or broken. Default: the first one installed.',
    ),
    parallel: is.optional(
      is.count,
      'How many agents work at once, each in its own copy of the project. They share the items of a checklist, or else race for the same goal. Default: 1.',
    ),
    parallelChecks: is.optional(
      is.onOrOff,
      'With `parallel`, let several checks run at once. Only for tests that share no port, database or other service.',
    ),
    checker: is.optional(
      checkerSchema,
      "A second, read-only model that reviews the work and can refuse it. Default: the maker's CLI, and none for a `command` or `acp` maker.",
    ),
    protect: is.optional(
      is.list(is.glob),
      'Globs of more files to treat like tests: if the agent changes one, the conditions must hold with the original too.',
    ),
    editable: is.optional(
      is.list(is.glob),
      'Globs of tests or configuration that the agent may change without your approval.',
    ),
    shell: is.optional(
      is.text,
      'The shell for commands. Default: `bash -o pipefail`, else `sh`; `cmd.exe` on Windows. A command of several lines stops at the first that fails, as with `set -e`.',
    ),
    env: is.optional(is.orEmpty(env), 'More environment variables.'),
    worktree: is.optional(is.onOrOff, 'Run in a copy of the current files, so that you can keep working.'),
    setup: is.optional(
      is.command,
      'For a project that does not work in a plain copy: a command that prepares a fresh one, such as `npm ci`.',
    ),
    land: is.optional(
      is.word(['apply', 'commit', 'branch', 'pr']),
      'Where the changes go when the run is done: into your files, a commit, a new branch, or a pull request that must pass CI.',
    ),
    branch: is.optional(
      is.field(parseBranch, { type: 'string' }),
      'The branch, for `land: branch` and `land: pr`. Default: a name made from the goal.',
    ),
    merge: is.optional(
      is.onOrOff,
      'With `land: pr`: merge the proven commit once its checks pass. A checklist then gets one pull request an item.',
    ),

    schedule: is.optional(schedule, 'Check the conditions at set times, and start the agent only when one fails.'),
    notify: is.optional(is.command, 'A command to run when a run ends. It gets the ending as JSON on stdin.'),
    version: is.optional(version, 'The version of this format.'),
  },
  '{ done: [npm test] }',
);

/** The loop file. Validation, types, the JSON Schema, completions, hovers and the reference all come from it. */
export const loopSchema = is.into(loopKeys, (keys, faults) => {
  checkAsWhole(keys, faults);
  const { version, done, agent = [], ...stated } = keys;
  return { ...emptyLoop(''), ...stated, ...inOrder(agent), done: nameConditions(done) };
});

function checkAsWhole({ goal, goalFile, done, checker }: z.output<typeof loopKeys>, faults: is.Faults): void {
  const atCondition = (index: number, key: string, message: string) =>
    is.refuseKey(faults, ['done', index, key], message);

  if (goal && goalFile)
    is.refuseKey(faults, ['goalFile'], '`goal` and `goalFile` each state the goal. Keep one of them.');
  if (done.length === 0) is.refuseKey(faults, ['done'], '`done` needs a condition, such as `- run: npm test`.');
  else if (done.every(({ kind }) => kind === 'signal')) {
    atCondition(0, 'signal', "A `signal` is only the maker's word. Add a condition that proves it, such as a `run`.");
  }

  const seen = new Set<string>();
  const firstChecklist = done.findIndex(({ kind }) => kind === 'checklist');
  for (const [index, { name, kind }] of done.entries()) {
    if (name && seen.has(name)) atCondition(index, 'name', 'Another condition has this name. Give each its own.');
    if (name) seen.add(name);
    if (kind === 'judge' && checker === 'off') {
      atCondition(index, kind, 'A `judge` is decided by the checker, which is off. Remove `checker: off`.');
    }
    if (kind === 'checklist' && index > firstChecklist) {
      atCondition(index, kind, 'A loop works through one checklist. Put this one in a loop of its own.');
    }
  }
}
