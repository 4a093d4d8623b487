import type { Comparison } from './comparison.ts';
import { observeWith, scopeFor, treeWith } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import { withoutFlakes } from './flakes.ts';
import { sortChanges } from './originals/changes.ts';
import { linksToMoved } from './originals/moves.ts';
import { divideWork } from './originals/originals.ts';
import { excuseOwnProblems } from './originals/own-problems.ts';
import { partlyOnOriginals } from './originals/partial.ts';
import type { Scope } from './originals/scope.ts';
import { hasRustTests } from './parts/rust.ts';
import type { ClaimedPass } from './rules/rule.ts';
import { compareCounts, knownTests } from './rules/tests-ran.ts';

/** Checks each condition again on its originals, if they differ. Those with the same originals share a tree. */
export async function openClaims(comparison: Comparison, results: Evaluated[]): Promise<ClaimedPass[]> {
  const claims: ClaimedPass[] = [];
  for (const result of results) claims.push(await openClaim(comparison, result));

  for (const claim of claims) {
    claim.onOriginals = (await partlyOnOriginals(comparison, claim)) ?? claim.onOriginals;
    if (claim.onOriginals.narrowed) claim.evaluated = { ...claim.evaluated, isPartlyRunOnOriginals: true };
  }

  const open = claims.filter(({ originals, onOriginals }) => originals.length > 0 && !onOriginals.narrowed);
  const treeOf = ({ originals }: ClaimedPass) => JSON.stringify(originals);
  for (const tree of new Set(open.map(treeOf))) {
    const group = open.filter((claim) => treeOf(claim) === tree);
    const conditions = group.map(({ evaluated }) => evaluated.condition);
    const seconds = await observeWith(comparison, group[0]?.originals ?? [], conditions);
    for (const [at, claim] of group.entries()) {
      const second = await withoutFlakes(
        comparison,
        await treeWith(comparison, claim.originals),
        seconds[at] as Evaluated,
      );
      claim.onOriginals = await excuseOwnProblems(comparison, claim.scope, claim.originals, second);
      if (claim.onOriginals.status === 'fails') await followMoves(comparison, claim);
    }
  }
  for (const claim of claims)
    claim.onOriginals = await compareCounts(comparison, claim.onOriginals, claim.ownTests ? 'makers' : 'original');
  return claims;
}

async function openClaim(comparison: Comparison, evaluated: Evaluated): Promise<ClaimedPass> {
  const { base, candidate } = comparison;
  let scope = await scopeFor(comparison, evaluated.condition);
  const withoutTests = scope.kind === 'tests' && (await hadNoTests(comparison, evaluated, scope));
  // The script that `npm init` writes only says that there are no tests, so there is nothing in it to protect.
  const isPlaceholder = scope.reach.programs.every((program) => /^(echo|exit|false)\b/.test(program));
  const free = ['test', 'runner', ...(isPlaceholder && evaluated.tests?.passed ? ['script'] : [])];
  if (withoutTests) scope = { ...scope, roles: scope.roles.filter((role) => !free.includes(role)) };
  const wroteWanted = (await base.snapshots.entries(candidate.tree, scope.wanted)).size > 0;
  const ownTests = wroteWanted || (withoutTests && Boolean(evaluated.tests?.passed) && candidate.tree !== base.tree);
  return {
    ...(await divideWork(base, candidate, scope)),
    scope,
    evaluated,
    onOriginals: evaluated,
    links: [],
    ownTests,
  };
}

/** Only after a failure, since a link can also hide the module that a moved file has become. */
async function followMoves(comparison: Comparison, claim: ClaimedPass): Promise<void> {
  const { scope, originals, sources, evaluated } = claim;
  claim.links = scope.kind === 'tests' ? await linksToMoved(comparison.base.snapshots, sources) : [];
  if (claim.links.length === 0) return;
  const writes = [...originals, ...claim.links];
  const [linked] = await observeWith(comparison, writes, [evaluated.condition]);
  claim.onOriginals = await excuseOwnProblems(comparison, scope, writes, linked as Evaluated);
}

async function hadNoTests(comparison: Comparison, { condition }: Evaluated, scope: Scope): Promise<boolean> {
  const { base, candidate } = comparison;
  const { snapshots } = base;
  if ((await knownTests(comparison, condition))?.total || scope.reach.programs.some((line) => line.includes('doctest')))
    return false;
  const { whole } = await sortChanges(base, candidate, scope);
  const isSetting = (path: string) => scope.roleOf(path) === 'script' || scope.roleOf(path) === 'runner';
  if (whole.some(({ path, before }) => before && !isSetting(path))) return false;
  const files = [...(await snapshots.entries(base.tree))];
  if (files.some(([path]) => scope.roleOf(path) === 'test')) return false;
  for (const [path, entry] of files) {
    if (path.endsWith('.rs') && hasRustTests(`${await snapshots.read(entry)}`)) return false;
  }
  return true;
}
