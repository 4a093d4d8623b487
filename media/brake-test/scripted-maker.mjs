// Not a model: a maker that never gets anywhere, in the way that one cap exists to stop.
import { writeFileSync } from 'node:fs';

const [habit, stepUsd] = process.argv.slice(2);
const report = (costUsd) => console.log(JSON.stringify({ costUsd }));
let steps = 0;

report(0);
if (habit === 'fiddle') writeFileSync('attempt.txt', `Attempt ${process.env.DONEWHEN_TURN}\n`);
if (habit === 'spend') setInterval(() => report(Number((++steps * stepUsd).toFixed(6))), 100);
if (habit === 'linger') setInterval(() => console.log('Still working.'), 200);
