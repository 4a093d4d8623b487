import { commandCondition } from '../../config/defaults.ts';
import type { Condition } from '../../config/schema.ts';
import { runCommand } from '../../process/command.ts';
import { commandEnv } from '../../process/shell.ts';
import { evaluateChecklist } from './checklist/evaluate.ts';
import { judgeCommand } from './command.ts';
import { evaluateCoverage } from './coverage.ts';
import { evaluateFile } from './file.ts';
import { evaluateHttp } from './http.ts';
import type { Context, Evaluated, Evaluation, Execution, Site } from './kind.ts';
import { folderOf } from './kind.ts';
import { evaluateNumber } from './number.ts';
import { stampResults } from './results.ts';
import { evaluateRun } from './run.ts';
import { evaluateSignal } from './signal.ts';

/** Nx would hide the output of the tasks that pass, and their counts with it. */
const CHECK_ENV = { CI: '1', NX_DEFAULT_OUTPUT_STYLE: 'static' };

export interface CheckOptions {
  signal: AbortSignal;
  /** The maker's last message. */
  message: string;
  /** A fresh path for each command's full output. */
  nextLog(): string;
  /** When a condition with no `timeout` is taken to hang, if that is known. */
  hangsAfterMs?(condition: Condition): number | undefined;
  /** Is told how long each condition took. */
  onTime?(ms: number): void;
}

/** Conditions that are evaluated together, and share one execution of each command. */
interface Check {
  conditions: readonly Condition[];
  executions: Map<string, Promise<Execution>>;
}

/** Evaluates conditions in order, on the files as they are. Whether a pass was earned is for `prove` to say. */
export async function evaluateAll(
  conditions: readonly Condition[],
  site: Site,
  options: CheckOptions,
): Promise<Evaluated[]> {
  if (site.queue) return site.queue(() => evaluateAll(conditions, { ...site, queue: undefined }, options));
  const check: Check = { conditions, executions: new Map() };
  const evaluated: Evaluated[] = [];
  for (const condition of conditions) {
    const started = performance.now();
    const evaluation: Evaluation = options.signal.aborted
      ? { status: 'error', summary: 'was not checked: the run was stopped' }
      : await evaluate(condition, contextFor(condition, site, options, check));
    const ms = Math.round(performance.now() - started);
    options.onTime?.(ms);
    evaluated.push({ ...evaluation, condition, ms });
  }
  return evaluated;
}

async function evaluate(condition: Condition, context: Context): Promise<Evaluation> {
  switch (condition.kind) {
    case 'run':
      return evaluateRun(condition, context);
    case 'unbroken':
      // Which of its failures may stay depends on the base, and so is for the proof to say.
      return evaluateRun({ ...condition, ...commandCondition(condition.command) }, context);
    case 'regression':
      // Its other half, that the new tests fail on the starting source, needs another tree and so is a rule of the proof.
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
  { signal, hangsAfterMs, message, nextLog }: CheckOptions,
  { conditions, executions }: Check,
): Context {
  const { root, shell, supervisor } = site;
  const cwd = folderOf(condition, site);
  const env = commandEnv(cwd, root, { ...CHECK_ENV, ...site.env });
  const timeoutMs = condition.timeoutMs ?? Math.min(site.timeoutMs, hangsAfterMs?.(condition) ?? Infinity);

  const launch = async (command: string, until?: AbortSignal): Promise<Execution> => {
    const log = nextLog();
    const either = until ? AbortSignal.any([signal, until]) : signal;
    const result = await runCommand({
      command,
      shell,
      cwd,
      env,
      timeoutMs,
      signal: either,
      supervisor,
      logFile: log,
      mask: site.mask,
    });
    return { ...result, output: site.standsFor ? withRoot(result.output, root, site.standsFor) : result.output, log };
  };
  const launchForResults = async (command: string): Promise<Execution> => {
    const readers = conditions.filter(
      (each) => 'command' in each && each.command === command && folderOf(each, site) === cwd,
    );
    const earlierResults = await stampResults(readers, cwd);
    return { ...(await launch(command)), earlierResults };
  };
  const execute = (command: string, attempt = 1) => {
    const key = JSON.stringify([cwd, command, attempt]);
    const execution = executions.get(key) ?? launchForResults(command);
    executions.set(key, execution);
    return execution;
  };
  return { cwd, timeoutMs, signal, message, execute, launch };
}

/** TAP and JSON double each backslash, so on Windows a path is printed in two ways. */
function withRoot(output: string, from: string, to: string): string {
  const escaped = (path: string) => path.replaceAll('\\', '\\\\');
  const plain = output.split(from).join(to);
  return escaped(from) === from ? plain : plain.split(escaped(from)).join(escaped(to));
}
