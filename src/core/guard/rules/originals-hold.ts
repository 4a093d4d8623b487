import type { Evaluated } from '../../conditions/kind.ts';
import type { Write } from '../../git/write.ts';
import type { Finding } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import { keyOf, scopeFor } from '../guard.ts';
import { sortChanges } from '../originals/changes.ts';
import { classifier } from '../originals/classify.ts';
import { originalsOf } from '../originals/originals.ts';
import type { Scope } from '../originals/scope.ts';
import { hasRustTests } from '../parts/rust.ts';
import { weakerThan } from '../seen.ts';
import type { Examined, Trial } from '../trial.ts';
import { auditMakers, auditOriginal } from './tests-ran.ts';

const PATCH_BYTES = 20_000;

interface Case {
  evaluated: Evaluated;
  scope: Scope;
  writes: Write[];
  /** There were no tests at the start, so those that ran are no originals. */
  ownTests: boolean;
}

/** Checks each passing condition again on its originals, if they differ. Those with the same originals share a swap. */
export async function checkOnOriginals(trial: Trial, passing: Evaluated[]): Promise<Examined[]> {
  const cases: Case[] = [];
  for (const evaluated of passing) cases.push(await prepare(trial, evaluated));

  const onOriginals = new Map<Case, Evaluated | undefined>();
  for (const first of cases) {
    if (first.writes.length === 0 || onOriginals.has(first)) continue;
    const group = cases.filter(({ writes }) => JSON.stringify(writes) === JSON.stringify(first.writes));
    const results = await trial.evaluateWith(
      first.writes,
      group.map(({ evaluated }) => evaluated.condition),
    );
    for (const [at, member] of group.entries()) onOriginals.set(member, results[at]);
  }
  return Promise.all(cases.map((each) => compare(trial, each, onOriginals.get(each))));
}

async function prepare(trial: Trial, evaluated: Evaluated): Promise<Case> {
  const { guard, now } = trial;
  let scope = await scopeFor(guard, evaluated);
  const { condition } = evaluated;
  if (!('command' in condition || 'body' in condition)) return { evaluated, scope, writes: [], ownTests: false };

  const withoutTests = scope.kind === 'tests' && (await hadNoTests(trial, evaluated, scope));
  if (withoutTests) scope = { ...scope, roles: scope.roles.filter((role) => role !== 'test' && role !== 'runner') };
  const wroteWanted = (await guard.snapshots.entries(now.tree, scope.wanted)).size > 0;
  const ownTests = wroteWanted || (withoutTests && Boolean(evaluated.tests?.passed) && now.tree !== guard.origin);
  return { evaluated, scope, writes: await originalsOf(guard, now, scope), ownTests };
}

async function hadNoTests({ guard, now }: Trial, { condition }: Evaluated, scope: Scope): Promise<boolean> {
  const seen = guard.seen?.[keyOf(condition)];
  if (seen && seen.total > 0) return false;
  const roleOf = classifier(guard, scope);
  const { whole } = await sortChanges(guard, guard.origin, now, scope);
  if (whole.some(({ path, before }) => before && roleOf(path) !== 'script' && roleOf(path) !== 'runner')) return false;
  const files = [...(await guard.snapshots.entries(guard.origin))];
  if (files.some(([path]) => roleOf(path) === 'test') || scope.reach.programs.some((line) => line.includes('doctest')))
    return false;
  for (const [path, entry] of files) {
    if (path.endsWith('.rs') && hasRustTests((await guard.snapshots.read(entry)).toString())) return false;
  }
  return true;
}

async function compare(
  trial: Trial,
  { evaluated, scope, writes, ownTests }: Case,
  second?: Evaluated,
): Promise<Examined> {
  const { guard } = trial;
  const { name } = evaluated.condition;
  const own = `There were no tests for ${name} at the start: the maker wrote its own.`;
  const findings: Finding[] = ownTests ? [{ kind: 'own-tests', blocks: false, message: own }] : [];
  const audit = ownTests ? auditMakers : auditOriginal;
  if (!second) return { evaluated: audit(guard, evaluated, scope), findings };
  if (second.status === 'error' && !second.execution?.notStarted) return { evaluated: second, findings };

  const paths = writes.map(({ path }) => path);
  const files = listSome(paths);
  const makers = auditMakers(guard, evaluated, scope);
  const original = audit(guard, second, scope);
  // Neither version proves anything, so the cause is not in the files that differ.
  if (original.doubt && makers.doubt) return { evaluated: original, findings };

  if (original.status !== 'holds') {
    const message = `${name} passes only with the maker's changes to ${files}.`;
    const summary = `${original.summary}, on the originals`;
    const finding = await testChange(trial, writes, message);
    return { evaluated: { ...original, status: 'fails', summary, doubt: undefined }, findings: [...findings, finding] };
  }
  const weaker = evaluated.doubt
    ? evaluated.summary.replace(/^exits 0, but /, '')
    : scope.kind === 'tests' && weakerThan(original.tests, evaluated.tests);
  if (weaker) {
    const message = `${name} passes on the originals, but the maker's version of ${files} is weaker: ${weaker}.`;
    const failed = { ...evaluated, status: 'fails' as const, summary: `exits 0, but ${weaker}`, doubt: undefined };
    return { evaluated: failed, findings: [...findings, await testChange(trial, writes, message)] };
  }
  const message = `${name} also holds without the maker's changes to ${files}.`;
  return { evaluated, findings: [...findings, { kind: 'originals-hold', blocks: false, message, paths }] };
}

async function testChange({ guard: { snapshots }, now }: Trial, writes: Write[], message: string): Promise<Finding> {
  const originals = await snapshots.overlay(now.tree, new Map(writes.map(({ path, next }) => [path, next])));
  const makers = await snapshots.overlay(now.tree, new Map(writes.map(({ path, expected }) => [path, expected])));
  const { text } = await snapshots.patch(originals, makers, { maxBytes: PATCH_BYTES });
  const paths = writes.map(({ path }) => path);
  return { kind: 'test-change', blocks: true, message, paths, patch: text, versions: { originals, makers } };
}
