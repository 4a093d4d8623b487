import type { Condition } from '../../config/schema.ts';
import type { ChosenTest } from '../../project/narrowing/runners.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { ranAll } from '../../proof/narrowing.ts';
import type { Observer } from '../../proof/observations.ts';
import type { LiveCheck } from './live.ts';
import { evaluateNarrowed } from './narrowed.ts';
import { evaluateOtherTree } from './other-trees.ts';

/** The candidate has just been observed where it is. Every other tree is observed elsewhere. */
export function observerFor(live: LiveCheck): Observer {
  const { attempt, candidate, options } = live;
  const { observations } = attempt.run;
  const base = attempt.baseline.tree;
  const inFolder = (conditions: readonly Condition[]) => evaluateAll(conditions, attempt.site, options);

  const observeSome = async (tree: string, condition: Condition, tests: readonly ChosenTest[]) => {
    const selection = { condition, tree, tests };
    const result =
      tree === candidate.tree
        ? await evaluateNarrowed(attempt, selection, (step) => inFolder([step]))
        : await evaluateNarrowed(attempt, selection, (step) => evaluateOtherTree(live, tree, [step]));
    if (result) observations.add({ tree, base }, [result]);
    return result && ranAll(result, tests) ? result : undefined;
  };
  const observeWhole = async (tree: string, conditions: readonly Condition[]) => {
    const results = await (tree === candidate.tree ? inFolder(conditions) : evaluateOtherTree(live, tree, conditions));
    observations.add({ tree, base }, results);
    return results;
  };

  return {
    history: observations.history,
    async observe(tree, conditions, tests) {
      if (tests) {
        const results: Evaluated[] = [];
        for (const condition of conditions) {
          const some = await observeSome(tree, condition, tests);
          results.push(...(some ? [some] : await observeWhole(tree, [condition])));
        }
        return results;
      }
      const known = conditions.flatMap((condition) => live.results.find((each) => each.condition === condition) ?? []);
      return tree === candidate.tree && known.length === conditions.length ? known : observeWhole(tree, conditions);
    },
  };
}
