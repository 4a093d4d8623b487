import type { AgentResult } from '../agents/agent.ts';
import { describeAgent } from '../model/attempts.ts';
import type { Role } from '../model/events.ts';
import { type Spend, totalSpend, UNKNOWN_SPEND } from '../model/spend.ts';
import { commandEnv } from '../process/shell.ts';
import { openActivity } from '../store/activity.ts';
import { turnFolder } from '../store/paths.ts';
import type { MakerTrail } from '../workspace/maker-trail.ts';
import type { ConfiguredAgent, Pair } from './agents.ts';
import { remainingFor } from './budget.ts';
import type { Attempt } from './run.ts';
import { quotaWaiter } from './waits.ts';

/** A checker only reads. This is also how long past the time cap a review may take. */
const LONGEST_REVIEW_MS = 5 * 60_000;

interface Call {
  role: Role;
  configured: ConfiguredAgent;
  turn: number;
  prompt: string;
  trail?: MakerTrail;
  /** Ends a call that may turn out not to be needed. Such a call is made only once. */
  until?: AbortSignal;
}

/**
 * Invokes an agent out of the run's one budget, and again after each rate limit that can be waited out. Nobody waits
 * for a quota while another agent stands by: a maker's turn then ends, and a checker's review goes to the next checker.
 */
export async function invoke(attempt: Attempt, call: Call): Promise<AgentResult> {
  const waitOut = quotaWaiter(attempt.run);
  const { later = [] } = attempt.agents;
  const isMaker = call.role === 'maker';
  const checkers = isMaker ? [] : otherCheckers(call.configured, later);
  for (let { configured } = call; ;) {
    const result = await invokeOnce(attempt, { ...call, configured });
    const kind = result.fault?.kind;
    if (call.until || (isMaker && kind === 'rate-limit' && later.length > 0)) return result;
    const next = kind && kind !== 'crash' ? checkers.shift() : undefined;
    if (next) {
      attempt.run.record.notice(`${result.fault?.message} So ${describeAgent(next.label)} reviews the work.`);
      configured = next;
    } else if (!(await waitOut(result.fault))) return result;
  }
}

function otherCheckers({ label }: ConfiguredAgent, later: Pair[]): ConfiguredAgent[] {
  return later.flatMap(({ checker }) => (checker && checker.label.name !== label.name ? [checker] : []));
}

async function invokeOnce(
  { run, site }: Attempt,
  { role, configured, turn, prompt, trail, until }: Call,
): Promise<AgentResult> {
  const { record, caps, runFolder, control } = run;
  const { root, folder, env, shell, supervisor } = site;
  const left = remainingFor(role, record.state);
  const cut = left.costUsd <= 0 ? 'cost' : (left.tokens ?? 1) <= 0 ? 'tokens' : undefined;
  if (cut) return { message: '', spend: totalSpend([]), denied: [], cut };

  // It gets its number with its first report, since others may start meanwhile.
  let invocation: number | undefined;
  const spent = () => (invocation === undefined ? undefined : record.state.invocations[invocation]);
  const onSpend = (spend: Spend) => {
    invocation ??= record.state.invocations.length;
    const known = spent();
    const isNews =
      known?.costUsd !== spend.costUsd || known.tokens !== spend.tokens || known.costBasis !== spend.costBasis;
    if (isNews) record.append({ type: 'spend', turn, invocation, by: role, ...spend });
  };
  const fullEnv = commandEnv(folder, root, env);
  const activity = openActivity(runFolder, turn, record.mask);
  const isMaker = role === 'maker';
  // Until it says otherwise, a command's cost is unknown. A kill must not leave it on record as free.
  if (configured.agent.program === undefined) onSpend(UNKNOWN_SPEND);
  const share = run.shared?.budget.take(left.costUsd, () => spent()?.costUsd ?? 0);
  const started = control.workMs();
  try {
    const result = await configured.invoke({
      ...configured.settings,
      role,
      prompt: record.mask(prompt),
      cwd: folder,
      root,
      env: fullEnv,
      shell,
      turn,
      readable: [runFolder],
      resume: configured.session,
      scratch: turnFolder(runFolder, turn),
      limits: {
        // These two shrink while other attempts spend.
        get costUsd() {
          return Number((remainingFor(role, record.state).costUsd + (spent()?.costUsd ?? 0)).toFixed(6));
        },
        get tokens() {
          const { tokens } = remainingFor(role, record.state);
          return tokens === null ? null : tokens + (spent()?.tokens ?? 0);
        },
        shareUsd: share?.usd,
        steps: isMaker ? caps.steps : null,
        timeMs: isMaker ? caps.turnTimeMs : LONGEST_REVIEW_MS,
        silenceMs: caps.silenceMs,
      },
      signal: AbortSignal.any([control.stopsAfter(isMaker ? 0 : LONGEST_REVIEW_MS), ...(until ? [until] : [])]),
      supervisor,
      onActivity(heard) {
        const each = record.attempt ? { ...heard, attempt: record.attempt } : heard;
        activity.write(each);
        trail?.add(each);
        record.show({ ...each, text: record.mask(each.text) });
      },
      onSpend,
      onNotice: record.notice,
    });
    onSpend(result.spend);
    if (configured.resumes) configured.session = result.session;
    return result;
  } finally {
    share?.giveBack();
    activity.close();
    run.time[isMaker ? 'makerMs' : 'checkerMs'] += control.workMs() - started;
  }
}
