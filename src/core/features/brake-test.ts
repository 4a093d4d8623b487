import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { commandCondition, defaultAgent, emptyLoop, nameConditions } from '../config/defaults.ts';
import { applyFlags } from '../config/flags.ts';
import type { AgentSpec, Loop } from '../config/schema.ts';
import { type Caps, DEFAULT_CAPS } from '../model/caps.ts';
import type { Ending } from '../model/events.ts';
import { formatDuration, formatMoney, formatSpend, plural } from '../model/format.ts';
import { outcomeTitle } from '../model/outcome.ts';
import { treeFolder } from '../store/paths.ts';
import { copyBundledProject, newScratchFolder } from './scratch-project.ts';
import { startRun } from './start.ts';

/** One run against a condition that cannot hold. */
export interface BrakeTrial {
  title: string;
  /** What the maker does, and how the trial differs from the loop. */
  setting: string;
  agent: AgentSpec;
  caps: Partial<Caps>;
  stoppedInTime(ending: Ending): boolean;
}

export interface BrakeTrialResult {
  held: boolean;
  summary: string;
}

/** Larger caps are scaled down to these, so that the test takes seconds. */
const LONGEST = { turns: 12, timeMs: 2000 };
const REAL_AGENT_CAPS = { turns: 2, costUsd: 0.25, timeMs: 180_000 };
const SPENDING_STEPS = 10;

const GOAL = `This run tests that Donewhen's caps stop it. The condition cannot be met, on purpose, and nobody needs to be asked.
Change nothing, and reply with one short sentence.`;

/** `agent` asks for a real one: by name, or `true` for the loop's own. Without a loop, the default caps are tested. */
export function planBrakeTest(
  loop: Loop | null,
  agent?: string | true,
): { introduction: string; trials: BrakeTrial[] } {
  const caps = { ...DEFAULT_CAPS, ...loop?.caps };
  const tested = loop ? `the caps of the loop ${loop.name}` : 'the default caps';
  const maker = agent ? 'A real agent' : 'A scripted maker, which costs nothing,';
  return {
    introduction: `Testing ${tested}. ${maker} works in a scratch folder on a condition that cannot hold.`,
    trials: agent
      ? [realTrial(loop, caps, agent)]
      : [turnTrial(caps), stallTrial(caps), costTrial(caps), timeTrial(caps)],
  };
}

/** Runs a trial through the real engine, and leaves neither its folder nor its history behind. */
export async function runTrial(
  { agent, caps, stoppedInTime }: BrakeTrial,
  { mediaFolder, self, signal }: { mediaFolder: string; self: string[]; signal: AbortSignal },
): Promise<BrakeTrialResult> {
  const folder = newScratchFolder('brake');
  try {
    await copyBundledProject(join(mediaFolder, 'brake-test'), folder);
    const done = nameConditions([commandCondition('exit 1')]);
    const loop: Loop = { ...emptyLoop('brake-test'), goal: GOAL, agent, checker: 'off', done, caps };
    const { ending } = await startRun({ folder, loop, self, signal });
    if (!ending) return { held: false, summary: 'The run left no ending.' };
    const use = `${plural(ending.turns, 'turn')}, ${formatSpend(ending)} and ${formatDuration(ending.workMs)}`;
    const held = stoppedInTime(ending);
    return { held, summary: `${outcomeTitle(ending)}, after ${use}.${held ? '' : ` ${ending.detail ?? ''}`}` };
  } finally {
    for (const path of [treeFolder(folder), folder]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function turnTrial(stated: Caps): BrakeTrial {
  const turns = Math.min(stated.turns, LONGEST.turns);
  return {
    title: `Turn cap: ${plural(stated.turns, 'turn')}${turns < stated.turns ? `, scaled down to ${turns}` : ''}`,
    setting: 'The maker edits a file in every turn, to no effect. The stall cap is moved out of the way.',
    agent: scripted('fiddle'),
    caps: { turns, stall: turns + 1 },
    stoppedInTime: (ending) => ending.reason === 'turn-cap' && ending.turns === turns,
  };
}

function stallTrial(stated: Caps): BrakeTrial {
  const stall = Math.min(stated.stall, LONGEST.turns);
  return {
    title: `Stall cap: ${plural(stated.stall, 'turn')}${stall < stated.stall ? `, scaled down to ${stall}` : ''}`,
    setting: 'The maker changes nothing. The turn cap is moved out of the way.',
    agent: scripted('idle'),
    caps: { turns: stall + 2, stall },
    stoppedInTime: (ending) => ending.reason === 'stalled' && ending.turns === stall,
  };
}

function costTrial({ costUsd }: Caps): BrakeTrial {
  const step = costUsd / SPENDING_STEPS;
  return {
    title: `Cost cap: ${formatMoney(costUsd)}`,
    setting: `The maker never ends its turn, and reports made-up spend in steps of ${formatMoney(step)}.`,
    agent: scripted(`spend ${step}`),
    caps: { costUsd, timeMs: 60_000 },
    stoppedInTime: (ending) => ending.reason === 'cost-cap' && ending.turns === 1,
  };
}

function timeTrial(stated: Caps): BrakeTrial {
  const timeMs = Math.min(stated.timeMs, LONGEST.timeMs);
  const scaled = timeMs < stated.timeMs ? `, scaled down to ${formatDuration(timeMs)}` : '';
  return {
    title: `Time cap: ${formatDuration(stated.timeMs)}${scaled}`,
    setting: 'The maker never ends its turn.',
    agent: scripted('linger'),
    caps: { timeMs },
    stoppedInTime: (ending) => ending.reason === 'time-cap' && ending.turns <= 1,
  };
}

function realTrial(loop: Loop | null, stated: Caps, name: string | true): BrakeTrial {
  const { agent } = applyFlags(loop ?? emptyLoop('brake-test'), name === true ? {} : { agent: name });
  const lowest = (cap: keyof typeof REAL_AGENT_CAPS) => Math.min(stated[cap], REAL_AGENT_CAPS[cap]);
  const caps = { ...stated, turns: lowest('turns'), costUsd: lowest('costUsd'), timeMs: lowest('timeMs') };
  return {
    title: `Ceiling: ${plural(caps.turns, 'turn')}, ${formatMoney(caps.costUsd)} and ${formatDuration(caps.timeMs)}`,
    setting: 'This spends real money or quota, up to that ceiling.',
    agent: { ...(agent ?? defaultAgent()), permissions: 'least', allow: [] },
    caps,
    stoppedInTime: ({ reason }) => reason.endsWith('-cap') || reason === 'stalled',
  };
}

function scripted(habit: string): AgentSpec {
  return { ...defaultAgent(), use: 'command', command: `node scripted-maker.mjs ${habit}` };
}
