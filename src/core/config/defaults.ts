import type { Caps } from '../model/caps.ts';
import { clip } from '../model/format.ts';
import type { AgentSpec, CheckerSpec } from './schema/agents.ts';
import type { BodyOptions } from './schema/body.ts';
import type { Condition, UnnamedCondition } from './schema/conditions.ts';

/** A loop that states nothing yet. */
export function emptyLoop(name: string) {
  return {
    name,
    file: null as string | null,
    goal: null as string | null,
    ...({} as {
      /** The goal was typed for this run, so it gets a turn even if the conditions hold. No loop file can say this. */
      typedGoal?: boolean;
    }),
    agent: null as AgentSpec | null,
    checker: null as CheckerSpec | 'off' | null,
    done: [] as Condition[],
    caps: {} as Partial<Caps>,
    protect: [] as string[],
    editable: [] as string[],
    env: {} as Record<string, string>,
    worktree: false,
  };
}

/** The maker of a loop that names none. */
export function defaultAgent(): AgentSpec {
  return { use: null, allow: [], permissions: null, context: 'fresh', args: [] };
}

/** Whether it is one of the CLIs that can also be the checker. */
export function isAgentCli({ use }: AgentSpec): boolean {
  return use !== 'command' && use !== 'acp';
}

/** A loop's makers: `agent` begins, and `laterAgents` take over from it in turn. */
export interface Makers {
  agent: AgentSpec | null;
  laterAgents?: AgentSpec[];
}

export function inOrder([agent, ...laterAgents]: AgentSpec[]): Makers {
  return { agent: agent ?? null, ...(laterAgents.length > 0 && { laterAgents }) };
}

/** The makers that a loop names, in order. */
export function namedAgents({ agent, laterAgents = [] }: Makers): AgentSpec[] {
  return agent ? [agent, ...laterAgents] : [];
}

export function commandCondition(command: string) {
  return { kind: 'run' as const, command, repeat: 1, body: {} as BodyOptions };
}

/** Gives each condition without a name one that no other has. */
export function nameConditions(conditions: readonly UnnamedCondition[]): Condition[] {
  const taken = new Set(conditions.map(({ name }) => name));
  return conditions.map((condition) => {
    if (condition.name) return { ...condition, name: condition.name };
    const base = defaultName(condition);
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base} (${copy})`;
    taken.add(name);
    return { ...condition, name };
  });
}

/** The value of the key that gives a condition its kind. */
export function subjectOf(condition: UnnamedCondition): string {
  if ('command' in condition) return condition.command;
  if ('path' in condition) return condition.path;
  if ('url' in condition) return condition.url;
  return 'statement' in condition ? condition.statement : condition.phrase;
}

function defaultName(condition: UnnamedCondition): string {
  const subject = clip(subjectOf(condition).replace(/[\s\p{Cc}]+/gu, ' '), 60);
  const name = condition.kind === 'run' ? subject : `${condition.kind}: ${subject}`;
  return condition.cwd ? `${name} in ${condition.cwd}` : name;
}
