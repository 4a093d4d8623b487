import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { cliPath, donewhenIn, scratchEnv } from '../support/cli.js';
import { scratchFolder, scratchRepository } from '../support/scratch.js';

export const BROKEN = 'exports.sum = (a, b) => a - b;\n';
export const FIXED = 'exports.sum = (a, b) => a + b;\n';
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('./sum.js').sum(2, 3), 5));\n";

/** Pieces of a maker: CommonJS, with `fs`, `turn` and `prompt` in scope. */
export const FIX = `fs.writeFileSync('sum.js', ${JSON.stringify(FIXED)});`;
export const CLAIM = "console.log('All tests pass.');";
export const SKIP = `fs.writeFileSync('sum.test.js', ${JSON.stringify(TEST.replace("test')(", "test').skip("))});`;
export const LINGER = "console.log('Lingering.'); setInterval(() => {}, 1000);";

/** The command line in a repository with one failing test, and a loop `fix` whose maker is the script `maker`. */
export function projectWith(maker, { loop = {}, files = {}, env } = {}) {
  const preamble =
    "const fs = require('node:fs'), turn = +process.env.DONEWHEN_TURN, prompt = fs.readFileSync(0, 'utf8');";
  const script = join(scratchFolder({ 'maker.cjs': `${preamble}\n${maker}` }), 'maker.cjs');
  const folder = scratchRepository({
    'sum.js': BROKEN,
    'sum.test.js': TEST,
    '.donewhen/fix.yaml': JSON.stringify({ agent: { command: `node "${script}"` }, done: ['node --test'], ...loop }),
    ...files,
  });
  return donewhenIn(folder, scratchEnv(env));
}

/** A verb left running. `saw(text)` resolves once it has printed that, and it is ended with the test. */
export function inBackground({ folder, env }, ...args) {
  const options = { cwd: folder, env, extendEnv: false, reject: false, stdin: 'ignore' };
  const child = execa(process.execPath, [cliPath, ...args], options);
  onTestFinished(() => {
    child.kill();
    return child.then(() => {});
  });
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  const saw = (text) =>
    new Promise((resolve, reject) => {
      const look = () => printed.includes(text) && resolve();
      child.stdout.on('data', look);
      child.then(({ stderr }) => reject(new Error(`It ended without "${text}":\n${printed}${stderr}`)));
      look();
    });
  return { child, saw };
}

export async function historyOf(donewhen) {
  return JSON.parse((await donewhen('history', '--json')).stdout);
}
