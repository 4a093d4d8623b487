import type { ConditionOf } from '../../config/schema.ts';
import { sumRuns } from '../../readers/report.ts';
import { silentPassOf } from '../../readers/runners/maven.ts';
import { readTests } from '../../readers/tests.ts';
import { asksOfBody, judgeBody } from './body.ts';
import { judgeCommand, withDoubt } from './command.ts';
import type { Context, Evaluation, Execution } from './kind.ts';
import { readFreshResults } from './results.ts';

export async function evaluateRun(condition: ConditionOf<'run'>, context: Context): Promise<Evaluation> {
  if (condition.quick) {
    const quick = judgeCommand(await context.execute(condition.quick));
    if (quick.execution?.exitCode !== 0)
      return { ...quick, summary: `${condition.quick}: ${quick.summary}`, quick: true };
  }
  for (let attempt = 1; ; attempt++) {
    const execution = await context.execute(condition.command, attempt);
    const evaluation = await withStdout(
      await judgeAttempt(condition, execution, context),
      execution,
      condition,
      context,
    );
    if (condition.repeat === 1) return evaluation;
    if (evaluation.status !== 'holds') {
      return { ...evaluation, summary: `run ${attempt} of ${condition.repeat}: ${evaluation.summary}` };
    }
    if (attempt === condition.repeat)
      return { ...evaluation, summary: `${evaluation.summary}, ${attempt} times in a row` };
  }
}

async function judgeAttempt(
  condition: ConditionOf<'run'>,
  execution: Execution,
  context: Context,
): Promise<Evaluation> {
  const silent = execution.exitCode === 0 ? silentPassOf(condition.command) : undefined;
  const printed = judgeCommand(execution, silent && (readTests(execution.output, execution) ?? silent));
  if (!condition.results || printed.status === 'error') return printed;

  const { readResults } = await import('../../readers/results.ts');
  const reports = await readFreshResults(condition, execution, context.cwd, readResults);
  if ('problem' in reports) {
    return execution.exitCode === 0 ? withDoubt({ status: 'holds', summary: '', execution }, reports.problem) : printed;
  }
  const filed = judgeCommand(execution, sumRuns(reports.map((report) => ({ ...report, start: 0, end: 0 }))));
  // A green file does not outvote failures on the screen.
  return filed.status === 'holds' && printed.failing ? printed : filed;
}

async function withStdout(
  ran: Evaluation,
  { stdout, truncated }: Execution,
  { body }: ConditionOf<'run'>,
  context: Context,
): Promise<Evaluation> {
  if (ran.status !== 'holds' || !asksOfBody(body)) return ran;
  const judged = await judgeBody(stdout, body, context);
  if (truncated && judged.status !== 'holds')
    return { ...ran, status: 'error', summary: 'its output is over the limit of 16 MB' };
  return { ...ran, ...judged, summary: `${ran.summary}; stdout: ${judged.summary}` };
}
