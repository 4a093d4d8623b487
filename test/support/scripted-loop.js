import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { donewhenIn, scratchEnv } from './cli.js';
import { readText, scratchFolder, scratchRepository } from './scratch.js';
import { projectRoot } from './tools.js';

/** A `command` agent that plays `steps` (see scripted-agent.js). `prompts()` gives what it has been asked so far. */
export function scriptedAgent(steps) {
  const folder = scratchFolder({ 'steps.json': JSON.stringify(steps) });
  return {
    command: `"${process.execPath}" "${join(projectRoot, 'test/support/scripted-agent.js')}" "${folder}"`,
    prompts: () =>
      Array.from({ length: readdirSync(folder).length - 1 }, (_, call) => readText(folder, `prompt-${call}`)),
  };
}

/** A repository with `files` and a loop called `loop`, whose maker plays `turns` and whose checker, if any, `verdicts`. */
export function scriptedLoop({ files, turns = [{}], verdicts, env, ...loop }) {
  const maker = scriptedAgent(turns);
  const checker = verdicts && scriptedAgent(verdicts.map((step) => (typeof step === 'string' ? { say: step } : step)));
  const agents = { agent: { command: maker.command }, ...(checker && { checker: { command: checker.command } }) };
  const folder = scratchRepository({ ...files, '.donewhen/loop.yaml': JSON.stringify({ ...agents, ...loop }) });
  const donewhen = donewhenIn(folder, scratchEnv(env));
  return { folder, donewhen, maker, checker, run: (...flags) => donewhen.json('run', 'loop', ...flags) };
}

export function checksOf({ events }) {
  return events.filter(({ type }) => type === 'check.ended');
}

export function findingsOf(result) {
  return checksOf(result).map(({ findings }) => findings.map(({ kind }) => kind));
}
