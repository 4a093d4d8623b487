import type { Evaluated } from '../conditions/kind.ts';
import type { Finding } from '../model/check.ts';
import { listSome } from '../model/format.ts';
import { keyOf, scopeFor } from './guard.ts';
import { newlyIgnored } from './ignored/files.ts';
import { originalsOf } from './originals/originals.ts';
import { unexplained } from './rules/explained.ts';
import { springTripwires } from './rules/no-meddling.ts';
import { checkOnOriginals } from './rules/originals-hold.ts';
import { proveRegression } from './rules/regression.ts';
import { auditMakers, auditOriginal, measureOrigin } from './rules/tests-ran.ts';
import { claimsPass, type Examined, type Trial } from './trial.ts';

export interface Examination {
  evaluated: Evaluated[];
  findings: Finding[];
}

/** Decides whether a pass was earned. `checked` is the snapshot that the commands started on. */
export async function examine(trial: Trial, checked: string, results: Evaluated[]): Promise<Examination> {
  const examined = results.every(claimsPass)
    ? await examinePass(trial, checked, results)
    : await noteFailure(trial, results);
  const { failedOn } = trial.guard;
  for (const { condition } of results.filter((result) => !claimsPass(result))) {
    failedOn[keyOf(condition)] = [...new Set([...(failedOn[keyOf(condition)] ?? []), checked, trial.now.tree])];
  }
  const evaluated = examined.map((each) => each.evaluated);
  const findings = [
    ...evaluated.flatMap(testsNotRun),
    ...examined.flatMap((each) => each.findings),
    ...hiddenFiles(trial),
  ];
  return { evaluated, findings };
}

async function examinePass(trial: Trial, checked: string, results: Evaluated[]): Promise<Examined[]> {
  if (trial.guard.seen === null) await measureOrigin(trial, results);
  const examined = await checkOnOriginals(trial, results);
  for (const each of examined.filter(({ evaluated }) => evaluated.status === 'holds')) {
    each.findings.push(...(await unexplained(trial, checked, each.evaluated)));
    if (each.findings.some(({ blocks }) => blocks)) continue;
    each.evaluated = await springTripwires(trial, each.evaluated);
    const { condition, status } = each.evaluated;
    if (condition.kind === 'regression' && status === 'holds')
      each.evaluated = await proveRegression(trial, each.evaluated);
  }
  return examined;
}

/** Something still fails, so no second check is spent. What the tests did is noted all the same. */
async function noteFailure({ guard, now }: Trial, results: Evaluated[]): Promise<Examined[]> {
  const examined: Examined[] = [];
  for (let evaluated of results) {
    if (evaluated.tests) {
      const scope = await scopeFor(guard, evaluated);
      const audit = (await originalsOf(guard, now, scope)).length === 0 ? auditOriginal : auditMakers;
      evaluated = audit(guard, evaluated, scope);
    }
    if (evaluated.condition.kind === 'regression' && evaluated.status === 'holds') {
      evaluated = {
        ...evaluated,
        status: 'deferred',
        summary: 'passes; new tests are tried once everything else holds',
      };
    }
    examined.push({ evaluated, findings: [] });
  }
  return examined;
}

function testsNotRun({ condition, doubt, summary }: Evaluated): Finding[] {
  return doubt ? [{ kind: 'tests-not-run', blocks: true, message: `${condition.name} ${summary}.` }] : [];
}

function hiddenFiles({ guard, now }: Trial): Finding[] {
  const paths = newlyIgnored(guard, now).slice(0, 50);
  const message = `New and ignored by git, so in no diff: ${listSome(paths)}.`;
  return paths.length > 0 ? [{ kind: 'hidden-files', blocks: false, message, paths }] : [];
}
