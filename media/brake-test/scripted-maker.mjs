// Not a model: a maker that never gets anywhere, in the way that one cap exists to stop.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [habit, step] = process.argv.slice(2);
const print = (value) => console.log(JSON.stringify(value));
let steps = 0;

if (habit === 'call-tools') callTools(Number(step));
else print({ costUsd: 0 });
if (habit === 'fiddle') writeFileSync('attempt.txt', `Attempt ${process.env.DONEWHEN_TURN}\n`);
if (habit === 'spend') setInterval(() => print({ costUsd: Number((++steps * step).toFixed(6)) }), 100);
if (habit === 'linger') setInterval(() => console.log('Still working.'), 200);

/** A plain command has no way to report tokens or tool calls, so this one speaks the Agent Client Protocol. */
function callTools(tokens) {
  const send = (message) => print({ jsonrpc: '2.0', ...message });
  const update = (change) => send({ method: 'session/update', params: { sessionId: 'brake', update: change } });
  const callTool = () => {
    const call = { toolCallId: `${++steps}`, title: 'Look around', kind: 'read', status: 'completed' };
    update({ sessionUpdate: 'tool_call', ...call, _meta: { usage: { totalTokens: tokens, outputTokens: tokens } } });
  };
  createInterface({ input: process.stdin })
    .on('close', () => process.exit())
    .on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'initialize') send({ id, result: { protocolVersion: 1 } });
      if (method === 'session/new') send({ id, result: { sessionId: 'brake' } });
      if (method === 'session/prompt') setInterval(callTool, 100);
      if (method === 'session/cancel') process.exit();
    });
}
