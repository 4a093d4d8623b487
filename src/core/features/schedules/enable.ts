import { Cron } from 'croner';
import { defaultAgent } from '../../config/defaults.ts';
import type { Loop } from '../../config/schema.ts';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { formatMoney } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { realPath } from '../../store/files.ts';
import { shortHash } from '../../store/paths.ts';
import { findRoot } from '../../workspace/root.ts';
import { type Consent, giveConsent } from './enabled.ts';

/** Later than any firing, for a cron line whose last date has passed. */
const NEVER = '9999-12-31T00:00:00.000Z';

/** Lets this loop, exactly as it is now, fire in `folder` on this machine. */
export function enableSchedule(folder: string, loop: Loop): Consent {
  const { file, cron, root } = requireSchedulable(folder, loop);
  const times = { enabledAt: new Date().toISOString(), nextAt: nextFiring(cron) };
  const agreed = { cron, content: contentOf(loop), terms: 2 as const };
  const consent = { folder: realPath(folder), file, root, name: loop.name, ...agreed, ...times };
  giveConsent(consent);
  return consent;
}

/** What a person agrees to by enabling it. A `Refusal` if it cannot be enabled. */
export function describeSchedule(folder: string, loop: Loop): string {
  const { cron } = requireSchedulable(folder, loop);
  const budget = `${formatMoney(dailyCostOf(loop))} a day`;
  const permissions = loop.agent?.permissions ?? 'project (least, if the agent has no sandbox)';
  return `It checks at "${cron}", and when a condition fails starts a maker in a worktree, for at most ${budget}. The worktree has your ignored files, such as .env. Permissions: ${permissions}.`;
}

/** Whether the loop is still the one that the person enabled. */
export function isAsEnabled({ content, terms }: Consent, loop: Loop): boolean {
  return content === contentOf(terms || !loop.agent ? loop : withLeastByDefault(loop));
}

/** The loop as 1.0 read it. */
export function withLeastByDefault(loop: Loop): Loop {
  const agent = loop.agent ?? defaultAgent();
  return { ...loop, agent: { ...agent, permissions: agent.permissions ?? 'least' } };
}

/** Comments and layout are no part of it. The text of a `goalFile` is. */
function contentOf(loop: Loop): string {
  return shortHash(JSON.stringify({ ...loop, file: null }));
}

export function costCapOf(loop: Loop): number {
  return loop.caps.costUsd ?? DEFAULT_CAPS.costUsd;
}

export function dailyCostOf(loop: Loop): number {
  return loop.schedule?.dailyCostUsd ?? costCapOf(loop);
}

export function nextFiring(cron: string): string {
  return new Cron(cron).nextRun()?.toISOString() ?? NEVER;
}

function requireSchedulable(folder: string, { name, file, schedule }: Loop) {
  if (!file || !schedule) {
    throw new Refusal('no-schedule', `${name} has no schedule. Add one, such as \`schedule: { cron: "0 3 * * *" }\`.`);
  }
  const { root, isRepository } = findRoot(folder);
  if (isRepository) return { file, cron: schedule.cron, root };
  throw new Refusal('no-repository', `A scheduled run needs git for its result, and ${folder} is not in a repository.`);
}
