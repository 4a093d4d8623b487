import type { Failure } from '../../model/check.ts';
import { toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { readRustc } from '../linters/rustc.ts';
import { countCases, failedCases, newRun, numberBefore, type TestRun, total } from '../report.ts';

const PLAN = /^running (\d+) tests?$/;
const TARGET = /^ +(?:Running (?:unittests )?(\S+)(?: \(.*?([\w-]+)-[\da-f]{16}(?:\.exe)?\))?|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b/;
const SUMMARY = /^test result: (?:ok|FAILED)\. \d+ passed;/;
/** A blank line, or with `--quiet` the last test's mark. */
const BEFORE_SUMMARY = /(^|[.i])$/;

/** `cargo test`: one run for each target. */
export function readCargo(printed: string[]): TestRun[] {
  const runs: TestRun[] = [];
  const paired = targetsByPlan(printed);
  const lines = paired ? printed.map((line) => (TARGET.test(line) ? '' : line)) : printed;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (PLAN.test(line) && (paired || isCargo(lines, index))) {
      const run = readTarget(lines, index, targetIn(paired?.get(index) ?? lines[index - 2]), paired !== undefined);
      runs.push(run);
      index = run.end;
    } else if (/^error: could not compile `[^`]+` \((?:lib |bin "[^"]+" )?test\b/.test(line) && !runs.at(-1)?.partial) {
      const from = (runs.at(-1)?.end ?? -1) + 1;
      const failures = readRustc(lines.slice(from, index + 1))?.problems.filter(
        ({ name }) => !name.startsWith('warning'),
      );
      runs.push({ ...newRun('cargo', index), failures: failures ?? [], partial: true });
    }
  }
  return runs;
}

/**
 * Cargo names a target on stderr and its tests print on stdout, so the name can come early or late. If there are as many
 * names as plans, they go together in order.
 */
function targetsByPlan(lines: string[]): Map<number, string | undefined> | undefined {
  const targets = lines.filter((line) => TARGET.test(line));
  const plans = lines.flatMap((line, index) => (PLAN.test(line) ? index : []));
  return targets.length === plans.length ? new Map(plans.map((plan, nth) => [plan, targets[nth]])) : undefined;
}

function targetIn(line = ''): string | undefined {
  const [, source, binary, documented] = TARGET.exec(line) ?? [];
  return documented ?? binary ?? source;
}

/** A script may announce "running 3 tests" too; cargo sets the line off, and goes on in its own way. */
function isCargo(lines: string[], plan: number): boolean {
  if (plan > 0 && lines[plan - 1]) return false;
  const near = lines.slice(Math.max(0, plan - 2), plan + 30);
  return near.some(
    (line) => TARGET.test(line) || RESULT.test(line) || SUMMARY.test(line) || /^[.iF]+(?: \d+\/\d+)?$/.test(line),
  );
}

/** Unless the plans are `paired` with targets, one among a target's lines may have been printed by a test. */
function readTarget(lines: string[], start: number, target: string | undefined, paired: boolean): TestRun {
  const run = newRun('cargo', start);
  const planned = Number(PLAN.exec(lines[start] as string)?.[1]);
  // A doc-test is named for its line, which any edit above it moves.
  const toName = (test: string) => `${target ? `${target} > ` : ''}${test.replace(/ \(line \d+\)/, '')}`;
  const failed = new Map<string, Failure>();

  for (let index = start + 1; index < lines.length && !TARGET.test(lines[index] as string); index++) {
    const line = lines[index] as string;
    if (PLAN.test(line) && (paired || (!lines[index - 1] && !target && failed.size === 0))) break;
    const [, test, verdict] = RESULT.exec(line) ?? [];
    const explained = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const failing = verdict === 'FAILED' ? test : /^(\S+) --- FAILED$/.exec(line)?.[1];
    if (failing) failed.set(failing, { name: toName(failing), message: '' });
    else if (test) run.cases.push({ name: toName(test), status: verdict === 'ok' ? 'passed' : 'skipped' });
    if (explained) {
      const block = blockAfter(lines, index, (next) => next === 'failures:' || next.startsWith('---- '), 2000);
      failed.set(explained, rustFailure(toName(explained), block));
    }
    run.end = index;
    if (!SUMMARY.test(line)) continue;
    const count = (...words: string[]) => numberBefore(line, ...words);
    const counts = { passed: count('passed', 'measured'), failed: count('failed'), skipped: count('ignored') };
    // A summary that does not add up to the plan, or that forgets a failure, was printed by a test.
    if (total(counts) !== planned || (counts.failed === 0 && failed.size > 0)) continue;
    if (!BEFORE_SUMMARY.test(lines[index - 1] as string)) continue;
    const skipped = counts.skipped + count('filtered out');
    return { ...withFailures(run, failed), ...counts, skipped, end: index, partial: counts.failed > 0 };
  }
  const broken = withFailures(run, failed);
  return {
    ...broken,
    ...countCases(broken.cases),
    unfinished: `cargo began ${planned} tests, and printed no result for them`,
  };
}

function withFailures(run: TestRun, failed: Map<string, Failure>): TestRun {
  const failures = [...failed.values()];
  return {
    ...run,
    failures,
    cases: [...run.cases, ...failedCases(failures)],
  };
}

/** From what a failing test printed: the panic's message and place. */
export function rustFailure(name: string, block: string[]): Failure {
  const panic = block.findLastIndex((line) => /^\s*thread '.*panicked at /.test(line));
  const [, said = '', file, line] = /panicked at (?:'(.*)', )?(\S+?):(\d+):\d+:?$/.exec(block[panic] ?? '') ?? [];
  const told = blockAfter(block, panic, (next) => /^\s*(?:note: run with|stack backtrace:)/.test(next));
  return { name, message: toMessage([said, ...told]), ...(file && { file, line: Number(line) }) };
}
