import { defaultAgent, emptyLoop, isAgentCli } from '../../config/defaults.ts';
import { applyFlags } from '../../config/flags.ts';
import type { AgentSpec, Loop } from '../../config/schema.ts';
import { type Caps, DEFAULT_CAPS } from '../../model/caps.ts';
import { formatDuration, formatMoney, plural } from '../../model/format.ts';
import { capsOfLoop } from '../checklists/checklist.ts';
import type { BrakeTrial } from './trial.ts';

/** Larger caps are scaled down to these, so that the test takes seconds. */
const LONGEST = { turns: 12, steps: 12, timeMs: 2000 };
const REAL_AGENT_CAPS = { turns: 2, costUsd: 0.25, timeMs: 180_000 };
const SPENDING_STEPS = 10;
/** Ends a trial whose own cap has failed to. */
const BACKSTOP_MS = 60_000;

/** `agent` asks for a real one: by name, or `true` for the loop's own. Without a loop, the default caps are tested. */
export async function planBrakeTest(
  folder: string,
  loop: Loop | null,
  agent?: string | true,
): Promise<{ introduction: string; trials: BrakeTrial[] }> {
  const caps = loop ? await capsOfLoop(folder, loop) : DEFAULT_CAPS;
  const trials = agent ? [realTrial(folder, loop, caps, agent)] : scriptedTrials(caps);
  const tested = loop ? `the caps of the loop ${loop.name}` : 'the default caps';
  const maker = agent ? 'A real agent' : 'A scripted maker, which costs nothing,';
  const place = trials[0]?.project ? 'a copy of your project' : 'a scratch folder';
  return { introduction: `Testing ${tested}. ${maker} works in ${place} on a condition that cannot hold.`, trials };
}

function scriptedTrials(caps: Caps): BrakeTrial[] {
  return [
    turnTrial(caps),
    stallTrial(caps),
    costTrial(caps),
    timeTrial(caps),
    ...(caps.tokens === null ? [] : [tokenTrial(caps.tokens)]),
    ...(caps.steps === null ? [] : [stepTrial(caps.steps)]),
    ...(caps.turnTimeMs === null ? [] : [turnTimeTrial(caps.turnTimeMs)]),
  ];
}

function turnTrial(stated: Caps): BrakeTrial {
  const turns = Math.min(stated.turns, LONGEST.turns);
  return {
    title: `Turn cap: ${plural(stated.turns, 'turn')}${scaling(stated.turns, turns)}`,
    setting: 'The maker edits a file in every turn, to no effect. The stall cap is moved out of the way.',
    agent: scripted('fiddle'),
    caps: { turns, stall: turns + 1 },
    stoppedInTime: (ending) => ending.reason === 'turn-cap' && ending.turns === turns,
  };
}

function stallTrial(stated: Caps): BrakeTrial {
  const stall = Math.min(stated.stall, LONGEST.turns);
  return {
    title: `Stall cap: ${plural(stated.stall, 'turn')}${scaling(stated.stall, stall)}`,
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
    caps: { costUsd, timeMs: BACKSTOP_MS },
    stoppedInTime: (ending) => ending.reason === 'cost-cap' && ending.turns === 1,
  };
}

function timeTrial(stated: Caps): BrakeTrial {
  const timeMs = Math.min(stated.timeMs, LONGEST.timeMs);
  return {
    title: `Time cap: ${formatDuration(stated.timeMs)}${scaling(stated.timeMs, timeMs, formatDuration)}`,
    setting: 'The maker never ends its turn.',
    agent: scripted('linger'),
    caps: { timeMs },
    stoppedInTime: (ending) => ending.reason === 'time-cap' && ending.turns <= 1,
  };
}

function tokenTrial(tokens: number): BrakeTrial {
  const step = Math.ceil(tokens / SPENDING_STEPS);
  return {
    title: `Token cap: ${plural(tokens, 'token')}`,
    setting: `The maker never ends its turn, and reports made-up use in steps of ${plural(step, 'token')}.`,
    agent: callingTools(step),
    caps: { tokens, timeMs: BACKSTOP_MS },
    stoppedInTime: (ending) => ending.reason === 'token-cap' && ending.turns === 1,
  };
}

function stepTrial(stated: number): BrakeTrial {
  const steps = Math.min(stated, LONGEST.steps);
  return {
    title: `Step cap: ${plural(stated, 'tool call')} a turn${scaling(stated, steps)}`,
    setting: 'The maker calls one tool after another, and never ends its turn.',
    agent: callingTools(1),
    caps: { steps, turns: 1, timeMs: BACKSTOP_MS },
    stoppedInTime: (_, cut) => cut === 'steps',
  };
}

function turnTimeTrial(stated: number): BrakeTrial {
  const turnTimeMs = Math.min(stated, LONGEST.timeMs);
  return {
    title: `Time cap for one turn: ${formatDuration(stated)}${scaling(stated, turnTimeMs, formatDuration)}`,
    setting: 'The maker never ends its turn.',
    agent: scripted('linger'),
    caps: { turnTimeMs, turns: 1, timeMs: BACKSTOP_MS },
    stoppedInTime: (_, cut) => cut === 'turn-time',
  };
}

function realTrial(folder: string, loop: Loop | null, stated: Caps, name: string | true): BrakeTrial {
  const { agent } = applyFlags(loop ?? emptyLoop('brake-test'), name === true ? {} : { agent: name });
  const lowest = (cap: keyof typeof REAL_AGENT_CAPS) => Math.min(stated[cap], REAL_AGENT_CAPS[cap]);
  const caps = { ...stated, turns: lowest('turns'), costUsd: lowest('costUsd'), timeMs: lowest('timeMs') };
  return {
    title: `Ceiling: ${plural(caps.turns, 'turn')}, ${formatMoney(caps.costUsd)} and ${formatDuration(caps.timeMs)}`,
    setting: 'This spends real money or quota, up to that ceiling.',
    agent: { ...(agent ?? defaultAgent()), permissions: 'least', allow: [] },
    caps,
    ...(loop && agent && !isAgentCli(agent) && { project: { folder, env: loop.env, shell: loop.shell } }),
    stoppedInTime: ({ reason }) => reason.endsWith('-cap') || reason === 'stalled',
  };
}

function scaling(stated: number, tested: number, format: (value: number) => string = String): string {
  return tested < stated ? `, scaled down to ${format(tested)}` : '';
}

/** Its tokens are free, or the cost cap could end the trial first. */
function callingTools(tokensEach: number): AgentSpec {
  const acp = `node scripted-maker.mjs call-tools ${tokensEach}`;
  return { ...defaultAgent(), use: 'acp', acp, prices: { input: 0, output: 0 } };
}

function scripted(habit: string): AgentSpec {
  return { ...defaultAgent(), use: 'command', command: `node scripted-maker.mjs ${habit}` };
}
