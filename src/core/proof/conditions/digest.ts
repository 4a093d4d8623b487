import { relative, sep } from 'node:path';
import type { ConditionResult, Failure } from '../../model/check.ts';
import { clip } from '../../model/format.ts';
import { pathInRoot, slashed } from '../../process/paths.ts';
import { excerpt } from '../../readers/excerpt.ts';
import { type Evaluated, folderOf, type Site } from './kind.ts';

const MOST_FAILURES = 20;

/** The part of an evaluation that is small enough for the journal and a prompt. */
export function digest(evaluated: Evaluated, site: Site, runFolder: string): ConditionResult {
  const { condition, status, summary, failing, tests, measured, execution, ms } = evaluated;
  const failures = mostTelling(evaluated.failures ?? []).map((failure) => ({
    ...locate(failure, folderOf(condition, site), site.root),
    name: clip(failure.name.replace(site.root + sep, ''), 300),
    message: clip(failure.message, 1000),
    mark: failure.mark,
  }));
  const unread = status !== 'holds' && failures.every(({ message }) => !message) && execution;
  return {
    name: condition.name,
    kind: condition.kind,
    status,
    summary: clip(summary, 1000),
    failures,
    failing,
    tests: tests && { passed: tests.passed, failed: tests.failed, skipped: tests.skipped },
    partial: evaluated.narrowed,
    measured,
    excerpt: (unread && excerpt(execution.output)) || undefined,
    log: execution && slashed(relative(runFolder, execution.log)),
    ms,
  };
}

/** New failures first. Each different message once, before any is repeated: 200 of one type error must not hide the other three. */
function mostTelling(failures: Failure[]): Failure[] {
  const seen = new Set<string>();
  const firsts = new Set(failures.filter(({ name, message }) => seen.size < seen.add(`${name}\0${message}`).size));
  const isOld = ({ mark }: Failure) => Number(mark === 'old');
  return [...firsts, ...failures.filter((failure) => !firsts.has(failure))]
    .sort((a, b) => isOld(a) - isOld(b))
    .slice(0, MOST_FAILURES);
}

function locate({ file, line }: Failure, cwd: string, root: string): Pick<Failure, 'file' | 'line'> {
  const path = file && pathInRoot(root, cwd, file);
  return path ? { file: path, line } : {};
}
