import type { TestCounts } from '../../model/check.ts';
import { toMessage } from '../failure.ts';
import { blockAfter, indentOf } from '../lines.ts';
import { countCases, countsOf, newRun, type TestRun, type TestStatus, withoutLoggedFailures } from '../report.ts';

const LEADING =
  /^ *(?:\[ *(PASS|FAIL|SKIP|OK)(?:P?ED)? *\]|(PASS|FAIL|SKIP)(?:P?ED)?:?|(not ok|ok)(?: \d+)?(?: -|(?<=\d)))(?: -)?[ \t]+(\S.*)$/;
const TRAILING = /^ *(\S.*?)(?::| \.\.\.) (PASS|FAIL|SKIP)(?:P?ED)?$/;
const WORDS = {
  passed: 'pass(?:ed|es|ing)?',
  failed: 'fail(?:ed|ures?|ing|s)?',
  skipped: '(?:skip(?:ped|s)?|ignored|omissions?)',
};

/** The last resort, for a suite that someone wrote by hand: a line of totals, or lines that start PASS or FAIL. */
export function guessRun(lines: string[]): TestRun | undefined {
  const run: TestRun = { ...newRun('home-made', 0), guessed: true };
  let totals: TestCounts | undefined;
  for (const [index, line] of lines.entries()) {
    const counted = readTotals(line);
    if (counted) totals = addUp(totals, counted, line);
    const result = counted ? undefined : readResult(line);
    if (!result) continue;
    run.cases.push({ name: result.name, status: result.status });
    if (result.status !== 'failed') continue;
    const below = blockAfter(lines, index, (next) => indentOf(next) <= indentOf(line), 12);
    run.failures.push({ name: result.name, message: toMessage([result.detail, ...below]) });
  }
  if (totals) return withoutLoggedFailures({ ...run, ...totals });
  return run.cases.length > 0 ? { ...run, ...countCases(run.cases) } : undefined;
}

/** Several suites may each print totals. A line that repeats their sum under a label is the grand total. */
function addUp(sum: TestCounts | undefined, next: TestCounts, line: string): TestCounts {
  if (!sum || (next.passed === sum.passed && next.failed === sum.failed && /total|overall|summary|all/i.test(line)))
    return next;
  return { passed: sum.passed + next.passed, failed: sum.failed + next.failed, skipped: sum.skipped + next.skipped };
}

function readResult(line: string): { name: string; status: TestStatus; detail: string } | undefined {
  const leading = LEADING.exec(line);
  const [, before, after] = leading || !/(?:PASS|FAIL|SKIP|ED)$/.test(line) ? [] : (TRAILING.exec(line) ?? []);
  const verdict = leading?.slice(1, 4).find(Boolean) ?? after;
  const text = leading?.[4] ?? before;
  if (!verdict || !text) return undefined;
  // What follows a name is most often why it failed, and is not there when it passes.
  const cut = text.search(/: | \(| -{1,2} | # /);
  const isSkipped = verdict === 'SKIP' || / # *(?:skip|todo)/i.test(text);
  const status = isSkipped ? 'skipped' : verdict === 'FAIL' || verdict === 'not ok' ? 'failed' : 'passed';
  return cut > 0
    ? { name: text.slice(0, cut), status, detail: text.slice(cut).replace(/^[:\s-]+/, '') }
    : { name: text, status, detail: '' };
}

/** `3 passed, 1 failed`, `passed: 3 failed: 1`, `4 tests, 1 failure`, `3/4 tests passed`. */
function readTotals(line: string): TestCounts | undefined {
  if (line.length > 200 || !/\d/.test(line) || !/pass|fail/i.test(line)) return undefined;
  const [, some, all] = /\b(\d{1,9})(?:\/| of | out of )(\d{1,9}) (?:tests? |checks? )?passed\b/i.exec(line) ?? [];
  const wordFirst = /(?:pass|fail)\w*(?:: *|=)\d+(?!\d| (?:tests? )?(?:pass|fail))/i.test(line);
  const count = (word: string) => {
    const pattern = wordFirst ? `\\b${word}(?:: *|=)(\\d{1,9})` : `\\b(\\d{1,9}) (?:tests? )?${word}\\b`;
    const found = new RegExp(pattern, 'i').exec(line)?.[1];
    return found === undefined ? undefined : Number(found);
  };
  const [passed, failed, skipped = 0, ran] = [WORDS.passed, WORDS.failed, WORDS.skipped, '(?:tests?|runs?|total)'].map(
    count,
  );
  if (some)
    return { passed: Number(some), failed: failed ?? Math.max(0, Number(all) - Number(some) - skipped), skipped };
  if (passed !== undefined && (failed !== undefined || /\btests?\b|^\d+ passed\.?$/i.test(line)))
    return { passed, failed: failed ?? 0, skipped };
  if (ran !== undefined && failed !== undefined) return countsOf(ran, failed, skipped);
  return undefined;
}
