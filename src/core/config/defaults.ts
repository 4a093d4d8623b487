import type { Caps } from '../model/caps.ts';
import { clip } from '../model/format.ts';
import type { BodyOptions } from './schema/body.ts';
import type { Stated } from './schema/conditions.ts';
import type { AgentSpec, CheckerSpec, Condition } from './schema.ts';

/** A loop that states nothing yet. */
export function emptyLoop(name: string) {
  return {
    name,
    file: null as string | null,
    goal: null as string | null,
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
  return { use: null, allow: [], permissions: 'least', context: 'fresh', args: [] };
}

export function commandCondition(command: string) {
  return { kind: 'run' as const, command, repeat: 1, body: {} as BodyOptions };
}

/** Gives each condition without a name one that no other has. */
export function nameConditions(conditions: readonly Stated[]): Condition[] {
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
export function subjectOf(condition: Stated): string {
  if ('command' in condition) return condition.command;
  if ('path' in condition) return condition.path;
  if ('url' in condition) return condition.url;
  return 'statement' in condition ? condition.statement : condition.phrase;
}

function defaultName(condition: Stated): string {
  const subject = clip(subjectOf(condition).replace(/[\s\p{Cc}]+/gu, ' '), 60);
  const name = condition.kind === 'run' ? subject : `${condition.kind}: ${subject}`;
  return condition.cwd ? `${name} in ${condition.cwd}` : name;
}
