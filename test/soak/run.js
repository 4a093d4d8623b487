// Kills runs at seeded points until `--kills` of them have died: npm run soak -- --kills 200 --seed 1 --jobs 2
// A seed picks the run, the event and the share of the time to the next event. Timing decides the rest.
import { parseArgs } from 'node:util';
import { killOnce } from './kill.js';

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { kills: option('200'), seed: option('1'), jobs: option('2') } });
const [kills, first, jobs] = [values.kills, values.seed, values.jobs].map(Number);
if (![kills, first, jobs].every((value) => Number.isInteger(value) && value > 0)) {
  throw new Error('--kills, --seed and --jobs take whole numbers above zero.');
}

const killed = {};
let [seed, counted, failures] = [first, 0, 0];

async function work() {
  while (counted < kills) {
    try {
      const { name, wasKilled } = await killOnce(seed++);
      // It ended by itself before its point came.
      if (!wasKilled) continue;
      killed[name] = (killed[name] ?? 0) + 1;
    } catch (error) {
      failures++;
      console.error(error.message);
    }
    if (++counted % 20 === 0) console.log(`${counted} of ${kills}`);
  }
}

await Promise.all(Array.from({ length: jobs }, work));
for (const [name, count] of Object.entries(killed)) console.log(`${String(count).padStart(4)}  ${name}`);
console.log(`${counted} kills with seeds ${first} to ${seed - 1}: ${failures} failed.`);
process.exitCode = failures > 0 ? 1 : 0;
