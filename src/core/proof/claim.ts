import type { Finding } from '../model/check.ts';
import type { Write } from '../workspace/write.ts';
import { keyOf, scopeFor } from './base.ts';
import type { Evaluated } from './conditions/kind.ts';
import { sortChanges } from './originals/changes.ts';
import { linksToMoved } from './originals/moves.ts';
import { type Division, divideWork } from './originals/originals.ts';
import { excuseOwnProblems } from './originals/own-problems.ts';
import type { Scope } from './originals/scope.ts';
import { hasRustTests } from './parts/rust.ts';
import { audit } from './seen/audit.ts';
import type { Trial } from './trial.ts';

/** One condition's claim to pass, with the evidence that the rules share. */
export interface Claim extends Division {
  scope: Scope;
  /** Its result on the maker's files, and on the originals. They are one run unless the maker changed an original. */
  evaluated: Evaluated;
  onOriginals: Evaluated;
  /** What the originals needed beside them, to find the modules that the maker moved. */
  links: Write[];
  /** There were no tests at the start, so those that ran are no originals. */
  ownTests: boolean;
}

/** Nothing, a remark, or an objection: a result that does not hold, or a finding that blocks. */
export type Ruling = { evaluated?: Evaluated; finding?: Finding } | undefined;

export type Rule = (trial: Trial, claim: Claim) => Ruling | Promise<Ruling>;

/** Checks each condition again on its originals, if they differ. Those with the same originals share a swap. */
export async function openClaims(trial: Trial, results: Evaluated[]): Promise<Claim[]> {
  const claims: Claim[] = [];
  for (const result of results) claims.push(await openClaim(trial, result));

  const swapOf = ({ originals }: Claim) => JSON.stringify(originals);
  for (const swap of new Set(claims.filter(({ originals }) => originals.length > 0).map(swapOf))) {
    const group = claims.filter((claim) => swapOf(claim) === swap);
    const conditions = group.map(({ evaluated }) => evaluated.condition);
    const seconds = await trial.evaluateWith(group[0]?.originals ?? [], conditions);
    for (const [at, claim] of group.entries()) {
      claim.onOriginals = await excuseOwnProblems(trial, claim.scope, claim.originals, seconds[at] as Evaluated);
      if (claim.onOriginals.status === 'fails') await followMoves(trial, claim);
    }
  }
  return claims.map((claim) => ({
    ...claim,
    onOriginals: audit(trial, claim.onOriginals, claim.scope, claim.ownTests ? 'makers' : 'original'),
  }));
}

async function openClaim(trial: Trial, evaluated: Evaluated): Promise<Claim> {
  const { guard, now } = trial;
  let scope = await scopeFor(guard, evaluated);
  const withoutTests = scope.kind === 'tests' && (await hadNoTests(trial, evaluated, scope));
  if (withoutTests) scope = { ...scope, roles: scope.roles.filter((role) => role !== 'test' && role !== 'runner') };
  const wroteWanted = (await guard.snapshots.entries(now.tree, scope.wanted)).size > 0;
  const ownTests = wroteWanted || (withoutTests && Boolean(evaluated.tests?.passed) && now.tree !== guard.origin);
  return { ...(await divideWork(trial, scope)), scope, evaluated, onOriginals: evaluated, links: [], ownTests };
}

/** Only after a failure, since a link can also hide the module that a moved file has become. */
async function followMoves(trial: Trial, claim: Claim): Promise<void> {
  const { scope, originals, sources, evaluated } = claim;
  claim.links = scope.kind === 'tests' ? await linksToMoved(trial.guard.snapshots, sources) : [];
  if (claim.links.length === 0) return;
  const swap = [...originals, ...claim.links];
  const [linked] = await trial.evaluateWith(swap, [evaluated.condition]);
  claim.onOriginals = await excuseOwnProblems(trial, scope, swap, linked as Evaluated);
}

async function hadNoTests(trial: Trial, { condition }: Evaluated, scope: Scope): Promise<boolean> {
  const { snapshots, origin, seen } = trial.guard;
  if (seen?.[keyOf(condition)]?.total || scope.reach.programs.some((line) => line.includes('doctest'))) return false;
  const { whole } = await sortChanges(trial, origin, scope);
  const isSetting = (path: string) => scope.roleOf(path) === 'script' || scope.roleOf(path) === 'runner';
  if (whole.some(({ path, before }) => before && !isSetting(path))) return false;
  const files = [...(await snapshots.entries(origin))];
  if (files.some(([path]) => scope.roleOf(path) === 'test')) return false;
  for (const [path, entry] of files) {
    if (path.endsWith('.rs') && hasRustTests(`${await snapshots.read(entry)}`)) return false;
  }
  return true;
}
