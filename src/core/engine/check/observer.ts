import type { Condition } from '../../config/schema.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { ranAll } from '../../proof/narrowing.ts';
import type { Observer } from '../../proof/observations.ts';
import { recall, remember } from './known-results.ts';
import type { LiveCheck } from './live.ts';
import type { Selection } from './narrowed.ts';
import { evaluateNarrowed, isWorthNarrowing } from './narrowed.ts';
import { evaluateOtherTree } from './other-trees.ts';

type Place = (tree: string, conditions: readonly Condition[], partOf?: Condition) => Promise<Evaluated[]>;

/** The candidate has just been observed where it is. Every other tree is observed elsewhere. */
export function observerFor(live: LiveCheck): Observer {
  const { attempt, candidate, options } = live;
  const { observations } = attempt.run;
  const base = attempt.baseline.tree;

  const elsewhere: Place = (tree, conditions, partOf) => evaluateOtherTree(live, tree, conditions, partOf);
  const whereItIs: Place = (tree, conditions, partOf) =>
    tree === candidate.tree ? evaluateAll(conditions, attempt.site, options) : elsewhere(tree, conditions, partOf);
  const runWhole = async (tree: string, conditions: readonly Condition[]) => {
    const results = await whereItIs(tree, conditions);
    observations.add({ tree, base }, results);
    return results;
  };
  const runSome = async (selection: Selection, evaluate: Place) => {
    const { tree, condition } = selection;
    const result = await evaluateNarrowed(attempt, selection, (step) => evaluate(tree, [step], condition));
    if (result) observations.add({ tree, base }, [result]);
    return result;
  };
  // The base is only asked about again when something that no tree holds may have changed.
  const knownOf = (tree: string, condition: Condition) => {
    if (tree === candidate.tree) return live.results.find((each) => each.condition === condition);
    return tree === base ? undefined : recall(attempt, { tree, condition });
  };

  return {
    history: observations.history,
    async observe(tree, conditions, tests) {
      const results: Evaluated[] = [];
      if (tests) {
        for (const condition of conditions) {
          const some = await runSome({ tree, condition, tests }, whereItIs);
          results.push(...(some && ranAll(some, tests) ? [some] : await runWhole(tree, [condition])));
        }
        return results;
      }
      const known = conditions.flatMap((condition) => knownOf(tree, condition) ?? []);
      if (known.length === conditions.length) return known;
      results.push(...(await runWhole(tree, conditions)));
      for (const result of results) remember(attempt, { tree, condition: result.condition }, result);
      return results;
    },
    mayNarrow: (condition) => isWorthNarrowing(attempt, condition),
    async observeSome(tree, condition, tests) {
      const selection = { tree, condition, tests, isExact: true };
      // In the maker's folder it would overwrite what the whole run has written there, such as a coverage report.
      const result = recall(attempt, selection) ?? (await runSome(selection, elsewhere));
      if (result) remember(attempt, selection, result);
      return result && ranAll(result, tests) ? result : undefined;
    },
  };
}
