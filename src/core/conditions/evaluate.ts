import { resolve } from 'node:path';
import type { Condition } from '../loop/schema.ts';
import { runCommand } from '../process/command.ts';
import { commandEnv } from '../process/shell.ts';
import { evaluateChecklist } from './checklist/evaluate.ts';
import { judgeCommand } from './command.ts';
import { evaluateCoverage } from './coverage.ts';
import { evaluateFile } from './file.ts';
import { evaluateHttp } from './http.ts';
import type { Context, Evaluated, Evaluation, Execution, Site } from './kind.ts';
import { evaluateNumber } from './number.ts';
import { watchResultsFile } from './results-file.ts';
import { evaluateRun } from './run.ts';
import { evaluateSignal } from './signal.ts';

export interface Occasion {
  signal: AbortSignal;
  /** The maker's last message. */
  message: string;
  /** A fresh path for each command's full output. */
  nextLog(): string;
}

/** Evaluates conditions in order, on the files as they are. Whether a pass was earned is the guard's question. */
export async function evaluateAll(
  conditions: readonly Condition[],
  site: Site,
  occasion: Occasion,
): Promise<Evaluated[]> {
  const executions = new Map<string, Promise<Execution>>();
  const prepared = conditions.map((condition) => ({
    condition,
    context: contextFor(condition, site, occasion, executions),
  }));
  const evaluated: Evaluated[] = [];
  for (const { condition, context } of prepared) {
    const started = performance.now();
    const evaluation: Evaluation = occasion.signal.aborted
      ? { status: 'error', summary: 'was not checked: the run was stopped' }
      : await evaluate(condition, context);
    evaluated.push({ ...evaluation, condition, ms: Math.round(performance.now() - started) });
  }
  return evaluated;
}

export function folderOf(condition: Condition, { folder }: Pick<Site, 'folder'>): string {
  return resolve(folder, condition.cwd ?? '.');
}

async function evaluate(condition: Condition, context: Context): Promise<Evaluation> {
  switch (condition.kind) {
    case 'run':
      return evaluateRun(condition, context);
    case 'regression':
      // Its other half, that the new tests fail on the starting source, needs a swap and so belongs to the guard.
      return judgeCommand(await context.execute(condition.command));
    case 'coverage':
      return evaluateCoverage(condition, context);
    case 'number':
      return evaluateNumber(condition, context);
    case 'file':
      return evaluateFile(condition, context);
    case 'http':
      return evaluateHttp(condition, context);
    case 'checklist':
      return evaluateChecklist(condition, context);
    case 'judge':
      return { status: 'deferred', summary: 'goes to the checker once everything else holds' };
    case 'signal':
      return evaluateSignal(condition, context);
  }
}

function contextFor(
  condition: Condition,
  site: Site,
  { signal, message, nextLog }: Occasion,
  executions: Map<string, Promise<Execution>>,
): Context {
  const { root, shell, supervisor } = site;
  const cwd = folderOf(condition, site);
  const env = commandEnv(cwd, root, { CI: '1', ...site.env });
  const timeoutMs = condition.timeoutMs ?? site.timeoutMs;
  const results = 'results' in condition ? condition.results : undefined;

  const launch = async (command: string, until?: AbortSignal): Promise<Execution> => {
    const log = nextLog();
    const either = until ? AbortSignal.any([signal, until]) : signal;
    return {
      ...(await runCommand({ command, shell, cwd, env, timeoutMs, signal: either, supervisor, logFile: log })),
      log,
    };
  };
  const execute = (command: string, attempt = 1) => {
    const key = JSON.stringify([cwd, command, attempt]);
    const execution = executions.get(key) ?? launch(command);
    executions.set(key, execution);
    return execution;
  };
  const readResultsFile = results
    ? watchResultsFile(resolve(cwd, results))
    : async () => ({ problem: 'none is named' });
  return { root, cwd, env, shell, supervisor, timeoutMs, signal, message, execute, launch, readResultsFile };
}
