import { writeFileSync } from 'node:fs';
import { commandCondition } from '../../config/defaults.ts';
import { checkOptions } from '../../engine/check/live.ts';
import type { Attempt } from '../../engine/run.ts';
import type { RemoteCheck } from '../../model/pull-request.ts';
import { judgeCommand } from '../../proof/conditions/command.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { PRIVATE_FILE } from '../../store/files.ts';
import { type GitHub, unless } from './github.ts';

/** A check run, a commit status, or a workflow that has no job to show yet. */
export interface CheckOfCommit extends RemoteCheck {
  /** For GitHub Actions: the job whose log says why it failed. */
  job?: number;
  /** What it says itself. */
  summary: string;
}

interface Run {
  id: number;
  name: string | null;
  status: string | null;
  conclusion: string | null;
}

type CheckRun = Run & { app: { slug?: string } | null; output: Record<'title' | 'summary' | 'text', string | null> };
type Status = { context: string; state: string; description: string | null };

const CONCLUSIONS: Record<string, RemoteCheck['status']> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'skipped',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
  pending: 'pending',
};

export async function readChecks(github: GitHub, commit: string): Promise<CheckOfCommit[]> {
  // Workflows are read first, so that one that ends between the requests has all its jobs in the second.
  const workflows = await unless([403, 404], github.list<Run>(`actions/runs?head_sha=${commit}`, 'workflow_runs'));
  const [runs, statuses] = await Promise.all([
    github.list<CheckRun>(`commits/${commit}/check-runs`, 'check_runs'),
    github.list<Status>(`commits/${commit}/status`, 'statuses'),
  ]);
  const checks = [
    ...runs.filter((run) => !isSuperseded(run, runs)).map(fromCheckRun),
    ...statuses.map(({ context, state, description }) => ({
      name: context,
      status: CONCLUSIONS[state] ?? 'halted',
      summary: description ?? '',
    })),
  ];
  // A job that needs another has no check run until that one ends, and a workflow that cannot start has none at all.
  const isWaiting = checks.some(({ status }) => status === 'pending');
  const unseen = (workflows ?? []).filter(
    ({ status, conclusion }) =>
      /^(startup_failure|action_required)$/.test(conclusion ?? '') || (status !== 'completed' && !isWaiting),
  );
  return [...checks, ...unseen.map((run) => ({ name: run.name ?? 'a workflow', status: statusOf(run), summary: '' }))];
}

/**
 * The failed checks as conditions for the maker, each with the failures that its log names. A check that fails on the base
 * too is left out, unless its log shows a failure that the base's does not.
 */
export async function makersFailures(attempt: Attempt, github: GitHub, failed: CheckOfCommit[], base: string) {
  const onBase = (await readChecks(github, base)).filter(({ status }) => status === 'failed');
  const found = new Map<CheckOfCommit, Evaluated>();
  for (const check of failed) {
    const now = await evaluate(attempt, github, check);
    const old = onBase.find(({ name }) => name === check.name);
    const known = old && ((await evaluate(attempt, github, old)).failures ?? []).map(({ name }) => name);
    if (!known || (known.length > 0 && now.failures?.some(({ name }) => !known.includes(name)))) found.set(check, now);
  }
  return found;
}

async function evaluate({ run }: Attempt, github: GitHub, { name, job, summary }: CheckOfCommit): Promise<Evaluated> {
  const whole = job === undefined ? '' : await github.log(job);
  const output = run.record.mask(failedStep(whole) || summary || 'It gave no reason.');
  const log = checkOptions(run, run.record.state.turns.length).nextLog();
  writeFileSync(log, output, { mode: PRIVATE_FILE });
  const ran = { exitCode: 1, output, stdout: output, truncated: false, timedOut: false, aborted: false, ms: 0, log };
  const judged = judgeCommand(ran);
  const condition = { ...commandCondition(name), name: `CI: ${name}` };
  return { ...judged, status: 'fails', summary: judged.failing ? judged.summary : 'failed', condition, ms: 0 };
}

/** A job's log has a time before each line, and steps that clear up after the one that failed. */
function failedStep(log: string): string {
  const text = log.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, '').replaceAll('\r\n', '\n');
  const exit = text.indexOf('##[error]Process completed with exit code');
  const error = exit === -1 ? text.lastIndexOf('##[error]') : exit;
  if (error === -1) return text;
  const step = text.slice(
    Math.max(0, text.lastIndexOf('##[group]Run ', error)),
    text.indexOf('\n', error) + 1 || undefined,
  );
  return step.replace(/^##\[\w+\]/gm, '');
}

/** Marking a pull request ready starts its jobs again, beside those that were skipped or cancelled for the draft. */
function isSuperseded(run: CheckRun, all: CheckRun[]): boolean {
  const gaveNoResult = run.conclusion === 'skipped' || run.conclusion === 'cancelled';
  return gaveNoResult && all.some(({ id, name }) => name === run.name && id > run.id);
}

function fromCheckRun(run: CheckRun): CheckOfCommit {
  const { title, summary, text } = run.output;
  return {
    name: run.name ?? '',
    status: statusOf(run),
    job: run.app?.slug === 'github-actions' ? run.id : undefined,
    summary: [title, summary, text].filter(Boolean).join('\n'),
  };
}

function statusOf({ status, conclusion }: Run): RemoteCheck['status'] {
  return status === 'completed' ? (CONCLUSIONS[conclusion ?? ''] ?? 'halted') : 'pending';
}
