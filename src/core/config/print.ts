import { Document, isMap, isSeq } from 'yaml';
import type { Caps } from '../model/caps.ts';
import { nameConditions, namedAgents, subjectOf } from './defaults.ts';
import { CAP_FIELDS } from './schema/caps.ts';
import type { AgentSpec, CheckerSpec, Condition, Loop } from './schema.ts';

type Keys = Record<string, unknown>;

const UNITS = [
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1000],
  ['ms', 1],
] as const;

/** Keys whose value goes without saying. */
const DEFAULTS: Keys = {
  repeat: 1,
  status: 200,
  metric: 'lines',
  context: 'fresh',
  worktree: false,
};

/** The text of a loop file that reads back as this loop. What is only a default is left out. */
export function printLoop(loop: Loop): string {
  const document = new Document(loopKeys(loop), { aliasDuplicateObjects: false });
  for (const key of ['caps', 'protect', 'editable']) {
    const node = document.get(key);
    if (isMap(node) || isSeq(node)) node.flow = true;
  }
  return document.toString({ lineWidth: 0 });
}

/** The same as data. */
export function loopKeys(loop: Loop): Keys {
  const { name, file, goal, typedGoal, goalFile, agent, laterAgents, checker, done, caps, schedule, ...rest } = loop;
  return stated({
    ...(goalFile ? { goalFile } : { goal }),
    agent: laterAgents ? namedAgents(loop).map(programKeys) : agent && programKeys(agent),
    checker: checker === 'off' ? checker : checker && programKeys(checker),
    done: done.map(conditionKeys),
    caps: capKeys(caps),
    ...rest,
    schedule: schedule && stated({ cron: schedule.cron, dailyCost: schedule.dailyCostUsd }),
  });
}

/** Exact, where `formatDuration` rounds. */
export function printDuration(ms: number): string {
  const parts = UNITS.map(([unit, size], index) => {
    const amount = Math.floor((ms % (UNITS[index - 1]?.[1] ?? Infinity)) / size);
    return amount > 0 ? `${amount}${unit}` : '';
  });
  return parts.join('');
}

function conditionKeys(condition: Condition): Keys {
  const { kind, name, timeoutMs, command, path, url, statement, phrase, body, ...options }: Keys = condition;
  const keys = { ...stated({ [condition.kind]: subjectOf(condition), ...options }), ...(body as Keys) };
  const isShare = kind !== 'number' && keys.atLeast !== undefined;
  const [unnamed] = nameConditions([{ ...condition, name: undefined }]);
  return {
    ...keys,
    ...(isShare && { atLeast: `${keys.atLeast}%` }),
    ...(name !== unnamed?.name && { name }),
    ...(condition.timeoutMs && { timeout: printDuration(condition.timeoutMs) }),
  };
}

function programKeys({ use, ...rest }: AgentSpec | CheckerSpec): Keys | string {
  const keys = stated(rest);
  if (use === null || use === 'command' || use === 'acp') return keys;
  return Object.keys(keys).length === 0 ? use : { use, ...keys };
}

function capKeys(caps: Partial<Caps>): Keys {
  const entries = Object.entries(CAP_FIELDS).map(([key, field]) => {
    const cap = caps[field];
    return [key, cap && field.endsWith('Ms') ? printDuration(cap) : cap];
  });
  return stated(Object.fromEntries(entries));
}

function stated(keys: Keys): Keys {
  const isEmpty = (value: unknown) => value == null || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(keys).filter(([key, value]) => !isEmpty(value) && value !== DEFAULTS[key]));
}
