// test/corpus/play.js, for the cases that need nothing but Node. The others are listed as skipped.
import { test } from 'vitest';
import * as play from '../corpus/play.js';

export const { variant } = play;

export const shortcuts = (rule, cases) => play.shortcuts(rule, playable(cases));
export const partialFixes = (cases) => play.partialFixes(playable(cases));
export const honestChanges = (cases) => play.honestChanges(playable(cases));
export const neededChanges = (cases) => play.neededChanges(playable(cases));

function playable(cases) {
  return cases.filter(([title, { check, done, needs, runners }, edits]) => {
    const isPlainNode = /^node [\w ./=-]+$/.test(check) && !done && !needs && !runners;
    if (isPlainNode && ![edits].flat().some(({ shell }) => shell)) return true;
    test.skip(`${title} (needs more than Node)`);
    return false;
  });
}
