import { lastCheck } from '../../model/state.ts';
import { keyOf, scopeFor } from '../../proof/base.ts';
import { newlyIgnored } from '../../proof/ignored/files.ts';
import { isLoopFile } from '../../proof/originals/classify.ts';
import { roleByName } from '../../proof/originals/roles.ts';
import {
  ownerOf,
  readUnfinished,
  recordUnfinished,
  type Unfinished,
  writeUnfinished,
} from '../../workspace/unproven.ts';
import type { Decision } from '../decide.ts';
import type { Run } from '../run.ts';

/** Leaves for the next run whatever this one has not proven. */
export async function handOver(run: Run, { outcome, reason }: Pick<Decision, 'outcome' | 'reason'>): Promise<void> {
  const {
    guard,
    files,
    record: { state },
  } = run;
  const own = guard.loop.done.map(keyOf);
  const inherited = state.inherited.length > 0 ? readUnfinished(ownerOf(state))?.owed : [];
  const known =
    outcome === 'done'
      ? await stillUnproven(
          run,
          inherited?.filter((key) => !own.includes(key)),
        )
      : {
          seen: guard.seen,
          failedOn: reason === 'unexplained' ? guard.failedOn : {},
          since: guard.since,
          hidden: newlyIgnored(guard, files),
          owed: [...new Set([...(inherited ?? []), ...own])],
        };
  if (known) await recordUnfinished({ state, snapshots: guard.snapshots, known: { ...known, left: files.tree } });
  else writeUnfinished(ownerOf(state), null);
}

/**
 * Done proves nothing about a loop file that the maker edited. Nor does it about inherited work, unless it ran tests
 * or the conditions that the work was left under: `--until true` must not make a skipped test anybody's own.
 */
async function stillUnproven(
  { guard, record: { state }, files }: Run,
  owed: Unfinished['owed'],
): Promise<Partial<Unfinished> | undefined> {
  const changes = await guard.snapshots.compare(guard.origin, files.tree);
  if (changes.length === 0) return undefined;
  const scopes = await Promise.all(guard.loop.done.map((condition) => scopeFor(guard, { condition })));
  const guardedTests = scopes.some(({ kind }) => kind === 'tests');
  const sawTests = lastCheck(state)?.conditions.some(({ kind, tests }) => tests && kind !== 'coverage');
  // A run that was killed left no list of its conditions.
  const isSettled = owed ? sawTests || owed.length === 0 : guardedTests;

  const inherited = new Set(isSettled ? [] : state.inherited);
  const kept = changes.filter(({ path }) => isLoopFile(path) || (inherited.has(path) && roleByName(path) !== 'static'));
  if (kept.length === 0) return undefined;
  const origin = await guard.snapshots.overlay(files.tree, new Map(kept.map(({ path, before }) => [path, before])));
  return { origin, checkpoint: files.tree, owed };
}
