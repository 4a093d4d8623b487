// test/support/scripted-loop.js, with the runner and its maker under Wine.

import * as onLinux from '../../test/support/scripted-loop.js';
import { scratchRepository } from '../support/scratch.js';
import { donewhenOnWindows, windowsPath } from './wine.js';

export const { checksOf, findingsOf, scriptedAgent } = onLinux;

export function scriptedLoop({ files, turns = [{}], verdicts, env, ...loop }) {
  const maker = scriptedAgent(turns);
  const checker = verdicts && scriptedAgent(verdicts.map((say) => ({ say })));
  const agents = { agent: underWine(maker), ...(checker && { checker: underWine(checker) }) };
  const folder = scratchRepository({ ...files, '.donewhen/loop.yaml': JSON.stringify({ ...agents, ...loop }) });
  const donewhen = donewhenOnWindows(folder, env);
  return { folder, donewhen, maker, checker, run: (...flags) => donewhen.json('run', 'loop', ...flags) };
}

function underWine({ command }) {
  const [, script, steps] = command.match(/"[^"]+"/g).map((quoted) => windowsPath(quoted.slice(1, -1)));
  return { command: `node "${script}" "${steps}"` };
}
