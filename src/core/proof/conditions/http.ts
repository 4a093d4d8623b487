import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConditionOf } from '../../config/schema.ts';
import { clip, formatDuration } from '../../model/format.ts';
import { asksOfBody, judgeBody, MOST_BODY_BYTES, TOO_LARGE } from './body.ts';
import type { Context, Evaluation, Execution } from './kind.ts';

type Http = ConditionOf<'http'>;
type Answer = { status: number; text: string | null } | { silence: string };

const DEFAULT_WAIT_MS = 60_000;
const POLL_MS = 50;
/** A server that is still starting may answer 502 to 504 for this long before that is taken as its answer. */
const WARM_UP_MS = 5000;

export async function evaluateHttp(condition: Http, context: Context): Promise<Evaluation> {
  const waitMs = condition.timeoutMs ?? Math.min(context.timeoutMs, DEFAULT_WAIT_MS);
  const deadline = AbortSignal.any([context.signal, AbortSignal.timeout(Math.ceil(waitMs))]);
  const waited = `within ${formatDuration(waitMs)}`;
  const evaluation = condition.start
    ? await serveAndAsk(condition, condition.start, context, deadline, waited)
    : await judge(await ask(condition, deadline, waited), condition, context);
  return context.signal.aborted ? { status: 'error', summary: 'was stopped before it finished' } : evaluation;
}

async function serveAndAsk(
  condition: Http,
  start: string,
  context: Context,
  deadline: AbortSignal,
  waited: string,
): Promise<Evaluation> {
  const url = new URL(condition.url);
  if (await isListening(url)) {
    const advice = 'Stop it, or use another port: its answer would say nothing about these files';
    return { status: 'error', summary: `another server is already listening on ${url.host}. ${advice}` };
  }

  const stop = new AbortController();
  const gone = new AbortController();
  const server = context.launch(start, stop.signal).finally(() => gone.abort());
  const answer = await waitForAnswer(condition, AbortSignal.any([deadline, gone.signal]), waited).finally(() =>
    stop.abort(),
  );
  const execution = await server;
  if (execution.notStarted) return { status: 'error', summary: `could not start: ${execution.notStarted}`, execution };
  // If ours failed, whatever answered was not ours.
  const endedByItself = !execution.aborted && !execution.timedOut;
  if (endedByItself && ('silence' in answer || execution.exitCode !== 0)) return endedEarly(execution);
  return { ...(await judge(answer, condition, context)), execution };
}

function endedEarly(execution: Execution): Evaluation {
  const how = execution.exitCode === null ? 'was killed' : `exited ${execution.exitCode}`;
  const advice = execution.exitCode === 0 ? ': it must keep running in the foreground' : '';
  return { status: 'fails', summary: `the server ${how} before it answered${advice}`, score: -2, execution };
}

async function waitForAnswer(condition: Http, until: AbortSignal, waited: string): Promise<Answer> {
  let warming: { answer: Answer; since: number } | undefined;
  while (!until.aborted) {
    const answer = await ask(condition, until, waited);
    if ('status' in answer) {
      warming = { answer, since: warming?.since ?? performance.now() };
      const isWarming = answer.status !== condition.status && answer.status >= 502 && answer.status <= 504;
      if (!isWarming || performance.now() - warming.since > WARM_UP_MS) return answer;
    }
    await sleep(POLL_MS);
  }
  return warming?.answer ?? { silence: waited };
}

async function ask({ url, status, body }: Http, signal: AbortSignal, waited: string): Promise<Answer> {
  try {
    const redirect = status >= 300 && status < 400 ? 'manual' : 'follow';
    const response = await fetch(url, { signal, redirect, headers: { connection: 'close' } });
    // A body that nothing is asked of may never end, as an event stream does not.
    if (asksOfBody(body)) return { status: response.status, text: await readBody(response) };
    await response.body?.cancel();
    return { status: response.status, text: '' };
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return {
      silence: signal.aborted ? waited : `(${code === 'ECONNREFUSED' ? 'nothing is listening' : message || code})`,
    };
  }
}

/** `null` if it is over the limit. */
async function readBody({ body }: Response): Promise<string | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MOST_BODY_BYTES) return null;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

async function judge(answer: Answer, { status, body }: Http, context: Context): Promise<Evaluation> {
  if ('silence' in answer)
    return { status: 'fails', summary: `no answer ${answer.silence}; wants ${status}`, score: -2 };
  if (answer.status !== status) {
    const said = answer.text?.trim() ? ` (${clip(answer.text.trim().replace(/\s+/g, ' '), 200)})` : '';
    return { status: 'fails', summary: `answers ${answer.status}${said}; wants ${status}`, score: -1 };
  }
  if (!asksOfBody(body)) return { status: 'holds', summary: `answers ${status}`, score: 0 };
  if (answer.text === null) return { status: 'error', summary: `answers ${status}, but ${TOO_LARGE}` };
  const judged = await judgeBody(answer.text, body, context);
  return { ...judged, summary: `answers ${status}; ${judged.summary}` };
}

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port: Number(port) || (protocol === 'https:' ? 443 : 80), timeout: 3000 });
  return new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true));
    socket.once('error', () => resolve(false));
    socket.once('timeout', () => resolve(false));
  }).finally(() => socket.destroy());
}
