import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import type { Condition, ConditionOf } from '../../config/schema.ts';
import { slashed } from '../../process/paths.ts';
import type { Execution } from './kind.ts';

type Reporting = ConditionOf<'run' | 'unbroken' | 'coverage'>;
type Problem = { problem: string };

const MOST_BYTES = 128 * 1024 * 1024;
const NEVER_RESULTS = ['**/node_modules/**', '**/failsafe-summary.xml', '**/testng-*.xml'];

/** What to read in a folder: the first of these that it has, since tools write one report in several formats. */
const IN_A_FOLDER: Record<'tests' | 'coverage', string[]> = {
  tests: ['*.xml', '*.tap'],
  coverage: ['*.{info,lcov}', 'coverage-summary.json', 'coverage-final.json', '{*cobertura*,coverage}.xml', '*.out'],
};

/**
 * Call this before the command runs. A file left by an earlier run stays green after the runner dies early, so only
 * one that has been written since counts. Comparing two stats needs no clock, and no mtime that could be forged.
 */
export async function stampResults(conditions: readonly Condition[], cwd: string): Promise<Map<string, bigint>> {
  const reporting = conditions.filter((condition) => 'results' in condition) as Reporting[];
  const paths = await Promise.all(reporting.map((condition) => findResults(condition, cwd)));
  return new Map(paths.flat().map((path) => [path, statOf(path)?.ctimeNs ?? 0n]));
}

/** What `parse` makes of each of the condition's `results` that this execution wrote. One bad file spoils them all. */
export async function readFreshResults<T extends object>(
  condition: Reporting,
  execution: Execution,
  cwd: string,
  parse: (text: string) => T | Problem,
): Promise<T[] | Problem> {
  const about = (path: string, problem: string) => ({ problem: `${slashed(relative(cwd, path))}: ${problem}` });
  const paths = await findResults(condition, cwd);
  if (paths.length === 0) return { problem: `${condition.results}: no such results were written` };

  const earlier = isVouchedFor(execution.output) ? undefined : execution.earlierResults;
  // Maven keeps the file of a class that is gone, and a suite that has shrunk shows in its counts. Nothing would show
  // that a coverage figure leaves out a package.
  const stale = new Set(paths.filter((path) => statOf(path)?.ctimeNs === earlier?.get(path)));
  const [firstStale] = stale;
  if (firstStale && (stale.size === paths.length || condition.kind === 'coverage')) {
    return about(firstStale, 'the file is left over from before this check');
  }

  const reports: T[] = [];
  for (const path of paths.filter((each) => !stale.has(each))) {
    if ((statOf(path)?.size ?? 0n) > MOST_BYTES) return about(path, 'the file is over the limit of 128 MB');
    const report = await readFile(path).then(
      (bytes) => parse(new TextDecoder().decode(bytes)),
      ({ code }: NodeJS.ErrnoException) => ({ problem: `it cannot be read (${code})` }),
    );
    if ('problem' in report) return about(path, report.problem);
    reports.push(report);
  }
  return reports;
}

/** Gradle leaves a test task's results as they are once it has found them, and all its inputs, unchanged since it ran. */
function isVouchedFor(output: string): boolean {
  const says = (outcome: string) => new RegExp(`^> Task \\S*[tT]est ${outcome}\\s*$`, 'm').test(output);
  return says('UP-TO-DATE') && !says('SKIPPED');
}

/** `results` is a file, a folder, or a glob of either. */
async function findResults({ kind, results }: Reporting, cwd: string): Promise<string[]> {
  if (!results) return [];
  const literal = resolve(cwd, results);
  const isGlob = /[*?[{]/.test(results) && !existsSync(literal);
  const files: string[] = [];
  for (const path of isGlob ? await matching(slashed(results), cwd) : [literal]) {
    const found = statOf(path);
    if (found?.isFile()) files.push(path);
    else if (found?.isDirectory())
      files.push(...(await inFolder(path, IN_A_FOLDER[kind === 'coverage' ? kind : 'tests'])));
  }
  return [...new Set(files)].sort();
}

async function inFolder(folder: string, names: string[]): Promise<string[]> {
  for (const name of names) {
    const files = (await matching(`**/${name}`, folder)).filter((path) => statOf(path)?.isFile());
    if (files.length > 0) return files;
  }
  return [];
}

async function matching(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import('glob');
  return glob(pattern, { cwd, absolute: true, ignore: NEVER_RESULTS });
}

function statOf(path: string) {
  return existsSync(path) ? statSync(path, { bigint: true, throwIfNoEntry: false }) : undefined;
}
