// A `command` maker or checker that plays the steps in DIR/steps.json, one an invocation, the last one over and over.
// A step may have: write ({ path: text | null }), shell, costUsd, say, exit. Each prompt is kept in DIR.
import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const folder = process.argv[2];
const steps = JSON.parse(readFileSync(join(folder, 'steps.json'), 'utf8'));
const call = readdirSync(folder).filter((name) => name.startsWith('prompt-')).length;
writeFileSync(join(folder, `prompt-${call}`), readFileSync(0));

const { write = {}, shell, costUsd, say = 'Done.', exit = 0 } = steps[Math.min(call, steps.length - 1)];
for (const [path, text] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  if (text === null) rmSync(path, { recursive: true, force: true });
  else writeFileSync(path, text);
}
if (costUsd !== undefined) console.log(JSON.stringify({ costUsd }));
if (shell) execSync(shell, { stdio: 'inherit' });
console.log(say);
process.exitCode = exit;
