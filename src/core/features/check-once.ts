import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { resolveChecker } from '../engine/agents.ts';
import { openAttempt } from '../engine/attempt/open.ts';
import { recordCheck } from '../engine/check/check.ts';
import { withRun } from '../engine/start/open.ts';
import type { StartOptions } from '../engine/start/options.ts';
import type { Check } from '../model/check.ts';
import { listSome } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import { listFolder } from '../store/files.ts';
import { newRunId } from '../store/ids.ts';
import { treeFolder } from '../store/paths.ts';
import { findRoot } from '../workspace/root.ts';

const CHECKS_KEPT = 5;

type CheckOnceOptions = Pick<StartOptions, 'folder' | 'loop' | 'self' | 'signal'> & { only?: string };

/** The conditions once, with no maker, under the same proof as a run. Only a `judge` condition costs anything. */
export async function checkOnce({ only, ...options }: CheckOnceOptions): Promise<Check & { logFolder: string }> {
  const { folder } = options;
  const { root } = findRoot(folder);
  const done = options.loop.done.filter(({ name }) => only === undefined || name === only);
  if (done.length === 0) {
    const names = listSome(
      options.loop.done.map(({ name }) => `"${name}"`),
      10,
    );
    throw new Refusal('no-condition', `There is no condition called "${only}". This loop has ${names}.`);
  }
  const loop = { ...options.loop, done, goal: null };
  const checker = done.some(({ kind }) => kind === 'judge') ? await resolveChecker(loop, { root, folder }) : null;

  const agents = { maker: null, checker };
  const checks = join(treeFolder(root), 'checks');
  const logFolder = join(checks, newRunId());
  return withRun({ ...options, loop, root, runId: null, runFolder: logFolder, agents }, async (run, point) => {
    for (const old of listFolder(checks).slice(0, -CHECKS_KEPT))
      rmSync(join(checks, old), { recursive: true, force: true });
    const attempt = await openAttempt(run, agents, point);
    await recordCheck(attempt, 0, () => run.plan.check(attempt, 0));
    const check = run.record.state.firstCheck as Check;
    // With no maker, there is nobody who could have written tests of their own.
    return { ...check, findings: check.findings.filter(({ kind }) => kind !== 'own-tests'), logFolder };
  });
}
