// What `parallel` gains on a checklist, and how far agents that spend at once go past the cap that they share.
import { loadavg } from 'node:os';
import { agentEnv } from '../support/agents.js';
import { startModel } from '../support/model/server.js';
import { read } from '../support/model/steps.js';
import { scriptedLoop } from '../support/scripted-loop.js';

const [ITEMS, MAKER_SECONDS, AT_ONCE] = [12, 10, 4];
/** What Claude Code makes of one scripted response from its default model. */
const RESPONSE_USD = 0.033;
const CAP_USD = 1;

async function timeChecklist(parallel) {
  const list = Array.from({ length: ITEMS }, (_, n) => `- [ ] Make file-${n} \`check: test -f file-${n}\`\n`).join('');
  const command = `name=$(grep -A2 '^# This turn' | grep -o 'file-[0-9]*' | sed 1q); sleep ${MAKER_SECONDS}; touch $name`;
  const { run } = scriptedLoop({
    files: { 'tasks.md': list },
    done: [{ checklist: 'tasks.md' }],
    agent: { command },
    parallel,
  });
  const started = performance.now();
  const { ending } = await run();
  if (ending.outcome !== 'done' || ending.turns !== ITEMS) throw new Error(`It ended ${JSON.stringify(ending)}`);
  return (performance.now() - started) / 1000;
}

/** The real Claude Code, against a model that never stops asking for a tool. The bill is the model's own count. */
async function billOfRace() {
  const model = await startModel({ maker: [{ ...read('notes.txt'), delayMs: 1000 }] });
  const loop = { done: ['false'], agent: 'claude', checker: 'off', parallel: AT_ONCE, caps: { cost: CAP_USD } };
  const { ending } = await scriptedLoop({
    files: { 'notes.txt': 'Notes.\n' },
    env: agentEnv(model, 'claude'),
    ...loop,
  }).run();
  model.close();
  if (ending.reason !== 'cost-cap' || ending.turns !== AT_ONCE) throw new Error(`It ended ${JSON.stringify(ending)}`);
  return { billed: model.requests.filter(({ billed }) => billed).length * RESPONSE_USD, recorded: ending.costUsd };
}

const [alone, together] = [await timeChecklist(1), await timeChecklist(AT_ONCE)];
const { billed, recorded } = await billOfRace();
const dollars = (usd) => `$${usd.toFixed(3)}`;
console.log(`Parallel work, at a load average of ${loadavg()[0].toFixed(1)}`);
console.table({
  [`${ITEMS} items, parallel: 1`]: { measured: `${alone.toFixed(1)} s` },
  [`${ITEMS} items, parallel: ${AT_ONCE}`]: { measured: `${together.toFixed(1)} s` },
  'Speed-up': { measured: `${(alone / together).toFixed(2)}x`, target: 'at least 3x' },
  [`Billed for ${AT_ONCE} agents, under a cap of $${CAP_USD}`]: {
    measured: dollars(billed),
    target: `at most ${dollars(CAP_USD + AT_ONCE * RESPONSE_USD)}`,
  },
  'Recorded by the run': { measured: dollars(recorded) },
});
