// What one keystroke in a loop file costs, at the usual size, at ten times that, and at the limit.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { scratchFolder } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';
import { median, round } from './measure.js';

const SAMPLES = 21;
const MODULES = ['config/parse', 'features/sentences/sentence', 'config/editing/complete', 'config/editing/hover'];

const folder = scratchFolder({
  'package.json': JSON.stringify({ scripts: { test: 'node --test', lint: 'eslint .' } }),
});
const outfile = join(scratchFolder(), 'loop.cjs');
const contents = MODULES.map((name) => `export * from './src/core/${name}.ts';`).join('\n');
buildSync({ stdin: { contents, resolveDir: projectRoot }, outfile, bundle: true, platform: 'node' });
const { parseLoop, parseGoalSentence, complete, explainKeyAt } = createRequire(import.meta.url)(outfile);

console.log(`Loop files: median of ${SAMPLES}, in ms`);
console.table(
  [3, 30, 100].map((conditions) => {
    const commands = Array.from({ length: conditions }, (_, index) => `node check-${index}.js`);
    const text = `done:\n${commands.map((command) => `  - run: ${command}\n`).join('')}`;
    const sentence = commands
      .slice(0, 50)
      .map((command) => `${command} exits 0`)
      .join(' and ');
    return {
      conditions,
      'errors and advice': time(() => parseLoop(text, { name: 'bench', file: null, folder })),
      completions: time(() => complete(`${text}  - `, text.length + 4, folder)),
      hover: time(() => explainKeyAt(text, text.lastIndexOf('run'))),
      'sentence (up to 50 clauses)': time(() => parseGoalSentence(sentence, folder)),
    };
  }),
);

function time(work) {
  const samples = Array.from({ length: SAMPLES }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return round(median(samples));
}
