import type { ConditionOf } from '../loop/schema.ts';
import type { Coverage, Reading } from '../readers/coverage/measure.ts';
import { judgeCommand } from './command.ts';
import type { Context, Evaluation, Execution } from './kind.ts';
import { formatShare } from './share.ts';

export async function evaluateCoverage(condition: ConditionOf<'coverage'>, context: Context): Promise<Evaluation> {
  const execution = await context.execute(condition.command);
  const ran = judgeCommand(execution);
  if (ran.status === 'error' || ran.failing || ran.unproven || execution.exitCode === null)
    return { ...ran, score: undefined };

  const reading = await read(condition, execution, context);
  if ('problem' in reading) {
    if (ran.status !== 'holds') return ran;
    return {
      ...ran,
      status: 'fails',
      summary: `exits 0, but ${condition.results ? `${condition.results}: ` : ''}${reading.problem}`,
    };
  }
  const summary = describe(reading, condition);
  // A runner with a threshold of its own exits 1 below it, and the figure is still what shows progress.
  if (ran.status !== 'holds') return { ...ran, summary: `${ran.summary}; ${summary}`, score: reading.percent };
  return { ...ran, status: reading.percent >= condition.atLeast ? 'holds' : 'fails', summary, score: reading.percent };
}

async function read(
  { results, metric }: ConditionOf<'coverage'>,
  { output }: Execution,
  context: Context,
): Promise<Reading> {
  const { readCoverageFile, readCoverageOutput } = await import('../readers/coverage.ts');
  if (!results) return readCoverageOutput(output, metric);
  const file = await context.readResultsFile();
  return 'problem' in file ? file : readCoverageFile(file.text, metric);
}

function describe(
  { percent, covered, total, lowestOf }: Coverage,
  { metric, atLeast }: ConditionOf<'coverage'>,
): string {
  const notes = [
    total !== undefined && `${covered} of ${total}`,
    lowestOf && `the lowest of ${lowestOf} totals`,
  ].filter(Boolean);
  return `${formatShare(percent)} of ${metric} covered${notes.length > 0 ? ` (${notes.join(', ')})` : ''}; wants at least ${atLeast}%`;
}
