import { isDeepStrictEqual } from 'node:util';
import type { ConditionOf } from '../../config/schema.ts';
import { type Coverage, measure, type Reading, unmeasured } from '../../readers/coverage/measure.ts';
import { judgeCommand } from './command.ts';
import type { Context, Evaluation, Execution } from './kind.ts';
import { readFreshResults } from './results.ts';
import { formatShare } from './share.ts';

export async function evaluateCoverage(condition: ConditionOf<'coverage'>, context: Context): Promise<Evaluation> {
  const execution = await context.execute(condition.command);
  const ran = judgeCommand(execution);
  if (ran.status === 'error' || ran.failing || ran.doubt || execution.exitCode === null)
    return { ...ran, score: undefined };

  const reading = await read(condition, execution, context);
  if ('problem' in reading) {
    return ran.status === 'holds' ? { ...ran, status: 'fails', summary: `exits 0, but ${reading.problem}` } : ran;
  }
  const summary = describe(reading, condition);
  const measured = { ...ran, score: reading.percent, measured: reading.percent };
  // A runner with a threshold of its own exits 1 below it, and the figure is still what shows progress.
  if (ran.status !== 'holds') return { ...measured, summary: `${ran.summary}; ${summary}` };
  return { ...measured, status: reading.percent >= condition.atLeast ? 'holds' : 'fails', summary };
}

async function read(condition: ConditionOf<'coverage'>, execution: Execution, { cwd }: Context): Promise<Reading> {
  const { readCoverageFile, readCoverageOutput } = await import('../../readers/coverage.ts');
  const { results, metric } = condition;
  if (!results) return readCoverageOutput(execution.output, metric);

  // One package of many may well have no branches.
  const nothing = unmeasured(metric);
  const parts = await readFreshResults<Coverage>(condition, execution, cwd, (text) => {
    const reading = readCoverageFile(text, metric);
    return isDeepStrictEqual(reading, nothing) ? { percent: 100, covered: 0, total: 0 } : reading;
  });
  if ('problem' in parts) return parts;
  if (parts.some(({ total }) => total === undefined)) {
    const percent = Math.min(...parts.map((part) => part.percent));
    return { percent, lowestOf: parts.length > 1 ? parts.length : undefined };
  }
  const sum = (count: 'covered' | 'total') => parts.reduce((all, part) => all + (part[count] ?? 0), 0);
  const whole = measure(sum('covered'), sum('total'), metric);
  return 'problem' in whole ? { problem: `${results}: ${whole.problem}` } : { ...whole, counted: parts[0]?.counted };
}

function describe(
  { percent, covered, total, counted, lowestOf }: Coverage,
  { metric, atLeast }: ConditionOf<'coverage'>,
): string {
  const notes = [
    total !== undefined && `${covered} of ${total}`,
    lowestOf && `the lowest of ${lowestOf} totals`,
  ].filter(Boolean);
  return `${formatShare(percent)} of ${counted ?? metric} covered${notes.length > 0 ? ` (${notes.join(', ')})` : ''}; wants at least ${atLeast}%`;
}
