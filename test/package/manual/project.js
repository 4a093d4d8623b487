import { delimiter } from 'node:path';
import { agentEnv, onboardClaude } from '../../support/agents.js';
import { cliPath, donewhenIn, scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { edit, read, say } from '../../support/model/steps.js';
import { scratchFolder, scratchRepository } from '../../support/scratch.js';
import { safePath } from '../../support/search-path.js';
import { blocksOf } from './pages.js';

const BROKEN = 'exports.sum = (a, b) => a - b;';
export const FIXED = 'exports.sum = (a, b) => a + b;';
const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test', lint: 'node --check sum.js' } }),
  'sum.js': `${BROKEN}\n`,
  'sum.test.js':
    "require('node:test')('adds', () => require('node:assert').equal(require('./sum.js').sum(2, 3), 5));\n",
  '.donewhen/fix-login.yaml': 'done: [npm test]\n',
};

/**
 * What a reader of the manual has: a project with a failing test, each loop file that a page names in its first line,
 * `donewhen` on the PATH, and Claude Code, whose scripted model mends the fault.
 */
export async function readersProject(context) {
  const model = await startModel({ maker: [read('sum.js'), edit('sum.js', BROKEN, FIXED), say('FIXED')] });
  context.onTestFinished(model.close);
  const loops = blocksOf('yaml').map(({ text }) => [/^# (\.donewhen\/\S+)/.exec(text)?.[1], text]);
  const folder = scratchRepository({ ...FILES, ...Object.fromEntries(loops.filter(([path]) => path)) });
  const programs = scratchFolder({ donewhen: `#!/bin/sh\nexec '${process.execPath}' '${cliPath}' "$@"\n` });
  const env = scratchEnv({ ...agentEnv(model, 'claude'), PATH: programs + delimiter + safePath() });
  onboardClaude(env, folder);
  return donewhenIn(folder, env);
}
