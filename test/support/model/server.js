import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';
import { say, tool, USAGE, verdict } from './steps.js';
import { roleOf, toolCalls } from './tools.js';

const APIS = [anthropic, responses, chat, gemini];

/**
 * A scripted model on loopback. `maker` and `checker` are each a list of steps, whose last one repeats, or a function
 * `(request, index) => step`. Requests that offer no tools, such as an agent's own routing, go to `aside`.
 *
 * `requests` holds what was asked, each as `{ role, model, offered, text, body, billed }`, where `text` is the whole
 * body as a string and `billed` turns true once it has had a successful answer.
 */
export async function startModel({ maker = [say('Done.')], checker = [verdict(true)], aside = [say('{}')] } = {}) {
  const scripts = { maker, checker, aside };
  const requests = [];

  const server = createServer(async (incoming, outgoing) => {
    const path = new URL(incoming.url, 'http://127.0.0.1').pathname;
    const text = await readAll(incoming).catch(() => '');
    const api = APIS.find(({ serves }) => serves(path));
    if (!api || !text) return writerFor(outgoing, 404).json({ error: { message: `${path} is not scripted` } });

    const body = JSON.parse(text);
    const offered = api.offered(body);
    const role = offered.length > 0 ? roleOf(offered, text) : 'aside';
    const model = body.model ?? /models\/([^:]+)/.exec(path)?.[1];
    const request = { role, model, offered, path, text, body, billed: false };
    const index = requests.filter((earlier) => earlier.role === role).length;
    requests.push(request);

    const script = scripts[role];
    const step = Array.isArray(script) ? (script[index] ?? script.at(-1)) : await script(request, index);
    if (step.delayMs) await sleep(step.delayMs, undefined, { ref: false });
    if (!step.hang && !outgoing.destroyed) answer(api, request, withVerdict(step, request), outgoing);
  });
  server.requestTimeout = 0;
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A pass of a goal that lists no requirements of its own cites the first file of the diff, as a model that agrees would. */
function withVerdict({ verdict: scripted, ...step }, { offered, text }) {
  if (!scripted) return step;
  const file = text.includes('Split the goal') && /\+\+\+ b\/([^\\]+)/.exec(text)?.[1];
  const cited = scripted.pass && file && { requirements: [{ text: 'The goal', met: true, file, line: 1 }] };
  const verdict = { ...cited, ...scripted };
  const isStructured = offered.includes('StructuredOutput');
  return { ...step, ...(isStructured ? tool('StructuredOutput', verdict) : say(JSON.stringify(verdict))) };
}

function answer(api, request, { status, headers, body, text, action, usage }, outgoing) {
  const out = writerFor(outgoing, status ?? 200, headers);
  if (status) return out.json(body ?? api.error(status, `Scripted error ${status}`));
  const id = randomUUID().replaceAll('-', '');
  const calls = toolCalls(action, request.offered);
  api.respond({ id, model: request.model, text, calls, usage: { ...USAGE, ...usage } }, request, out);
  outgoing.end();
  request.billed = true;
}

function writerFor(outgoing, status, headers = {}) {
  const start = (type) => outgoing.headersSent || outgoing.writeHead(status, { 'content-type': type, ...headers });
  const data = (value, label = '') => {
    start('text/event-stream');
    outgoing.write(`${label}data: ${typeof value === 'string' ? value : JSON.stringify(value)}\n\n`);
  };
  return {
    data,
    event: (type, fields) => data({ type, ...fields }, `event: ${type}\n`),
    json(value) {
      start('application/json');
      outgoing.end(JSON.stringify(value));
    },
  };
}
