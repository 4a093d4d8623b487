// A maker that speaks the Agent Client Protocol, for what a `command` maker cannot report: tokens, a quota, a denial.
// Each turn runs the shell script that it is given. A line that the script prints is `tokens N`, `quota`, `ask COMMAND`
// (which is run only if it is allowed), or else part of the maker's message.
import { execFileSync, execSync } from 'node:child_process';
import { createInterface } from 'node:readline';

const sessionId = 'scripted';
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
let onAnswer;
let hasPlayed = false;

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, result } = JSON.parse(line);
  if (method === undefined) onAnswer(result.outcome.optionId);
  if (method === 'initialize') send({ id, result: { protocolVersion: 1 } });
  if (method === 'session/new') send({ id, result: { sessionId } });
  if (method === 'session/prompt') send({ id, ...(await play()) });
});

async function play() {
  // After a denial it is told to carry on, and has nothing more to try.
  const lines = hasPlayed ? [] : execFileSync('sh', [process.argv[2]], { encoding: 'utf8' }).trim().split('\n');
  hasPlayed = true;
  let tokens = 1;
  for (const line of lines) {
    const [, word, rest] = /^(\S*) ?(.*)$/.exec(line);
    if (word === 'quota') return { error: { code: -32603, message: '429 The quota is used up.' } };
    if (word === 'tokens') tokens = Number(rest);
    else if (word === 'ask') await ask(rest);
    else say(line);
  }
  return { result: { stopReason: 'end_turn', usage: { totalTokens: tokens, inputTokens: 0, outputTokens: tokens } } };
}

function say(text) {
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
  send({ method: 'session/update', params: { sessionId, update } });
}

async function ask(command) {
  const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
  const toolCall = { toolCallId: command, kind: 'execute', title: command };
  send({ id: 'ask', method: 'session/request_permission', params: { sessionId, toolCall, options } });
  const answer = await new Promise((resolve) => {
    onAnswer = resolve;
  });
  if (answer === 'allow_once') execSync(command, { stdio: 'ignore' });
}
