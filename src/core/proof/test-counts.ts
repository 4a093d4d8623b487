import { listSome, plural } from '../model/format.ts';
import { namesTool } from '../project/commands/reach.ts';
import { TEST_RUNNER } from '../project/commands/tools.ts';
import { namesWith, type TestReport } from '../readers/report.ts';
import type { Evaluated } from './conditions/kind.ts';
import type { Scope } from './originals/scope.ts';

/** What one command's original tests have been seen to do. A red run undercounts, so the counts are floors. */
export interface KnownTests {
  /** How many must pass for a green run to be believed. */
  floor: number;
  total: number;
  /** The fewest skipped in a run that was not cut short. */
  skipped: number | null;
  /** Every test that was seen failing, and those of the first check alone. */
  failed: string[];
  failedFirst: string[];
  passedFirst: number;
  /** The first run got to its end, so that the floor is the whole suite. */
  countedAll: boolean;
  /** Only a home-made suite's output has been seen, which may look quite different once it is green. */
  guessed: boolean;
  namesPasses: boolean;
}

export function knownAfter(known: KnownTests | undefined, tests: TestReport): KnownTests {
  const { passed, failed, skipped } = tests;
  const whole = !tests.partial && !tests.unfinished && passed + failed > 0;
  const floor = countsAssertions(tests) || tests.counted === false ? passed : passed + failed;
  const failing = namesWith(tests, 'failed');
  return {
    floor: Math.max(known?.floor ?? 0, floor),
    total: Math.max(known?.total ?? 0, passed + failed + skipped),
    skipped: whole && floor >= (known?.floor ?? 0) ? skipped : (known?.skipped ?? null),
    failed: [...new Set([...(known?.failed ?? []), ...failing])],
    failedFirst: known?.failedFirst ?? failing,
    passedFirst: known?.passedFirst ?? passed,
    countedAll: known?.countedAll ?? whole,
    guessed: (known?.guessed ?? true) && tests.guessed === true,
    namesPasses: known?.namesPasses === true || namesWith(tests, 'passed').length > 0,
  };
}

/** What is left to demand when the failures of the start may stay. */
export function withoutOldFailures(known: KnownTests, passedAtStart = known.passedFirst): KnownTests {
  return { ...known, floor: passedAtStart, failed: [] };
}

/** Why a green run does not prove that the tests ran, given what was seen of them before. */
export function doubtFrom(
  known: KnownTests | undefined,
  { tests, execution }: Evaluated,
  { reach }: Scope,
): string | undefined {
  if (!tests) {
    const silent = (execution?.output ?? '').replace(/^([>$] .*|make.*)$/gm, '').trim() === '';
    const expected = known
      ? !known.guessed || known.namesPasses
      : silent && namesTool(reach, TEST_RUNNER) && !reach.redirects;
    return expected && !reach.captures ? 'the test summary is missing, so the run ended early' : undefined;
  }
  if (!known) return undefined;
  const byCount = doubtFromCounts(known, tests);
  const [passing, skipped] = [new Set(namesWith(tests, 'passed').map(shapeOf)), new Set(namesWith(tests, 'skipped'))];
  // A name may hold a value that the fix changes. If the whole suite is accounted for, the test is there under another.
  const mayBeRenamed = !tests.namesPasses || countsAssertions(tests) || (known.countedAll && !byCount);
  const missing = known.failed.filter((name) => !passing.has(shapeOf(name)) && (skipped.has(name) || !mayBeRenamed));
  return missing.length > 0 ? `${listSome(missing)} failed before and has not been seen passing` : byCount;
}

export function doubtFromCounts(known: KnownTests | undefined, tests: TestReport | undefined): string | undefined {
  if (!known || !tests || tests.counted === false) return undefined;
  const { passed, skipped } = tests;
  // Where more tests show than before, the earlier run hid some, and perhaps skipped ones among them.
  if (skipped > (known.skipped ?? skipped) && passed + skipped <= known.total) {
    return `${plural(skipped, 'test')} skipped, up from ${known.skipped}`;
  }
  return passed < known.floor ? `only ${plural(passed, 'test')} ran, down from ${known.floor}` : undefined;
}

/** How the maker's version of a suite falls short of the original one, when both hold. */
export function weakerThan(original: TestReport | undefined, makers: TestReport | undefined): string | undefined {
  if (!original || original.counted === false) return undefined;
  if (!makers) return original.guessed ? undefined : 'it prints no test summary';
  if (makers.passed < original.passed) return `it runs ${plural(makers.passed, 'test')}, down from ${original.passed}`;
  const [before, now] = [original.passed + original.failed, makers.passed + makers.failed];
  if (now < before) return `it runs ${plural(now, 'test')}, down from ${before}`;
  // A new test that is skipped takes nothing away, and only names can show that it is an old one.
  const [passed, passing] = [new Set(namesWith(original, 'passed')), new Set(namesWith(makers, 'passed'))];
  const dropped = namesWith(makers, 'skipped').filter((name) => passed.has(name) && !passing.has(name));
  return dropped.length > 0 ? `it skips ${listSome(dropped)}` : undefined;
}

/** In TAP and in home-made suites a failure is often a line of its own, which a green run has nothing in place of. */
function countsAssertions({ runner, guessed }: TestReport): boolean {
  return guessed === true || runner.split(', ').includes('TAP');
}

/** A name without the times, ports and ids in it. */
export function shapeOf(name: string): string {
  return name.replace(/\d{4,}|\d+(\.\d+)? ?m?s\b|\d\d:\d\d[\d:.]*|\b[\da-f]{8,}\b/g, '#');
}
