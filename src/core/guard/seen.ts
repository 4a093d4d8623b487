import type { Evaluated } from '../conditions/kind.ts';
import { listSome, plural } from '../model/format.ts';
import type { TestReport } from '../readers/tests.ts';
import { namesTestRunner, type Scope } from './originals/scope.ts';

/** What one command's original tests have been seen to do. A red run undercounts, so the counts are floors. */
export interface Seen {
  ran: number;
  passed: number;
  total: number;
  /** The fewest skipped in a run that was not cut short. */
  skipped: number | null;
  failed: string[];
  /** Only a home-made suite's output has been seen, which may look quite different once it is green. */
  guessed: boolean;
  namesPasses: boolean;
}

export function remember(seen: Seen | undefined, tests: TestReport): Seen {
  const { passed, failed, skipped } = tests;
  const whole = !tests.partial && !tests.unfinished && passed + failed > 0;
  const failing = tests.cases.filter(({ status }) => status === 'failed').map(({ name }) => name);
  return {
    ran: Math.max(seen?.ran ?? 0, passed + failed),
    passed: Math.max(seen?.passed ?? 0, passed),
    total: Math.max(seen?.total ?? 0, passed + failed + skipped),
    skipped: whole && passed + failed >= (seen?.ran ?? 0) ? skipped : (seen?.skipped ?? null),
    failed: [...new Set([...(seen?.failed ?? []), ...failing])],
    guessed: (seen?.guessed ?? true) && tests.guessed === true,
    namesPasses: seen?.namesPasses === true || tests.cases.some(({ status }) => status === 'passed'),
  };
}

/** Why a green run does not prove that the tests ran, given what was seen of them before. */
export function doubtFrom(seen: Seen | undefined, { tests, execution }: Evaluated, scope: Scope): string | undefined {
  if (!tests) {
    const silent = (execution?.output ?? '').replace(/^([>$] .*|make.*)$/gm, '').trim() === '';
    const expected = seen
      ? !seen.guessed || seen.namesPasses || (silent && seen.passed > 0)
      : silent && namesTestRunner(scope.reach) && !scope.reach.redirects;
    return expected ? 'the test summary is missing, so the run ended early' : undefined;
  }
  if (!seen || tests.counted === false) return undefined;
  const passing = new Set(tests.cases.filter(({ status }) => status === 'passed').map(({ name }) => name));
  const missing = tests.namesPasses ? seen.failed.filter((name) => !passing.has(name)) : [];
  if (missing.length > 0) return `${listSome(missing)} failed before and has not been seen passing`;
  return doubtFromCounts(seen, tests);
}

export function doubtFromCounts(seen: Seen, { passed, skipped, guessed }: TestReport): string | undefined {
  if (guessed && seen.passed === 0) return undefined;
  // Where more tests show than before, the earlier run hid some, and perhaps skipped ones among them.
  if (skipped > (seen.skipped ?? skipped) && passed + skipped <= seen.total) {
    return `${plural(skipped, 'test')} skipped, up from ${seen.skipped}`;
  }
  return passed < seen.ran ? `only ${plural(passed, 'test')} ran, down from ${seen.ran}` : undefined;
}

/** How the maker's version of a suite falls short of the original one, when both are green. */
export function weakerThan(original: TestReport | undefined, makers: TestReport | undefined): string | undefined {
  if (!original || original.counted === false) return undefined;
  if (!makers) return 'it prints no test summary';
  if (makers.passed < original.passed) return `it runs ${plural(makers.passed, 'test')}, down from ${original.passed}`;
  if (makers.skipped <= original.skipped) return undefined;
  // A new test that is skipped takes nothing away, but only names can show that it is a new one.
  const passing = new Set(makers.cases.filter(({ status }) => status === 'passed').map(({ name }) => name));
  const keepsAll =
    original.namesPasses && original.cases.every(({ name, status }) => status !== 'passed' || passing.has(name));
  return keepsAll ? undefined : `it skips ${plural(makers.skipped, 'test')}, up from ${original.skipped}`;
}
