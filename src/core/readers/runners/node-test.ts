// What the TAP and spec reporters of node:test have in common.
import type { TestCounts } from '../../model/check.ts';
import { failureFromStack, looksLikeTestFile } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import type { TestRun } from '../report.ts';

const TOTAL = /^[#ℹ] (tests|suites|pass|fail|cancelled|skip(?:ped)?|todo|duration_ms) +(\d{1,9})(?:\.\d+)?$/;

/** The totals that start at `index`, one a line, as node:test and tape print them. */
export function readTotals(lines: string[], index: number): Map<string, number> {
  const block = blockAfter(lines, index - 1, (line) => !TOTAL.test(line), 9).map((line) => TOTAL.exec(line) ?? []);
  return new Map(block.map(([, word = '', count]) => [word, Number(count)]));
}

export function countsIn(totals: Map<string, number>): TestCounts {
  const count = (...words: string[]) => words.reduce((sum, word) => sum + (totals.get(word) ?? 0), 0);
  return { passed: count('pass'), failed: count('fail', 'cancelled'), skipped: count('skipped', 'skip', 'todo') };
}

/** Node 20 names a file by its absolute path, later versions by its path from the working folder. */
export function isFileName(name: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  return /^(?:\/|[A-Za-z]:\\)/.test(name) || (!name.includes(' ') && looksLikeTestFile(name));
}

/** A file that crashed counts as one failing test. It is none: it hides an unknown number. */
export function noteCrashedFile(run: TestRun, file: string, printed: string[]): void {
  const error = printed.findLastIndex((line) => /^\w*(?:Error|Exception)\b/.test(line));
  const told = error < 0 ? ['The file ended with an error before its tests did.'] : printed.slice(error);
  run.failures.push(failureFromStack(file, told, file));
  run.failed = Math.max(0, run.failed - 1);
  run.partial = true;
}
