// test/support/scripted-loop.js, with the runner and its maker under Wine.

import * as onLinux from '../../test/support/scripted-loop.js';
import { scratchRepository } from '../support/scratch.js';
import { donewhenOnWindows, windowsPath } from './wine.js';

export const { checksOf, scriptedAgent } = onLinux;

export function scriptedLoop({ files, turns = [{}], env, ...loop }) {
  const maker = scriptedAgent(turns);
  const [, script, steps] = maker.command.match(/"[^"]+"/g).map((quoted) => windowsPath(quoted.slice(1, -1)));
  const agent = { command: `node "${script}" "${steps}"` };
  const folder = scratchRepository({ ...files, '.donewhen/loop.yaml': JSON.stringify({ agent, ...loop }) });
  const donewhen = donewhenOnWindows(folder, env);
  return { folder, donewhen, maker, run: (...flags) => donewhen.json('run', 'loop', ...flags) };
}
