import type { Caps } from '../model/caps.ts';
import { listSome } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import { detectTestCommand } from '../project/detect.ts';
import {
  commandCondition,
  defaultAgent,
  emptyLoop,
  inOrder,
  type Makers,
  nameConditions,
  namedAgents,
} from './defaults.ts';
import { LOOP_EXTENSION, listLoops, whereToGetLoops } from './files.ts';
import { loadLoop } from './load.ts';
import type { UnnamedCondition } from './schema/conditions.ts';
import type { AgentSpec, Loop } from './schema.ts';
import { code, Mistake, type ValueParser } from './values/mistake.ts';
import { nearest } from './values/nearest.ts';
import { parseBranch, parseGlob } from './values/notations.ts';
import { parseCost, parseCount, parseDuration } from './values/quantities.ts';
import { makerNamed, oneWordOf, PERMISSIONS, parseAgentName, parseText } from './values/words.ts';

/** As typed. */
export interface LoopFlags {
  goal?: string;
  until?: string[];
  testCommand?: string;
  test?: string;
  agent?: string;
  model?: string;
  editable?: string[];
  allow?: string[];
  permissions?: string;
  maxTurns?: string;
  maxCost?: string;
  maxTime?: string;
  maxStall?: string;
  completionSignal?: string;
  setup?: string;
  branch?: string;
  parallel?: string;
}

const CAP_FLAGS = [
  ['maxTurns', '--max-turns', 'turns', parseCount],
  ['maxCost', '--max-cost', 'costUsd', parseCost],
  ['maxTime', '--max-time', 'timeMs', parseDuration],
  ['maxStall', '--max-stall', 'stall', parseCount],
] as const;

/** Programs that check nothing until they are told what to run. */
const LAUNCHER = /^(?:npm|npx|pnpm|yarn|bun|deno|node|cargo|go|dotnet|mvn|gradle|python3?|uv|bash|sh)$/;

/** The loop that a command line means. With no condition named, the project's tests must pass, or for a goal stay unbroken. */
export async function resolveLoop(
  folder: string,
  name: string | undefined,
  flags: LoopFlags,
  load = (name: string) => loadLoop(folder, name),
): Promise<{ loop: Loop }> {
  if (flags.testCommand !== undefined && (name !== undefined || flags.until?.length)) {
    throw new Refusal('usage', '--test-command is for a run with no loop and no --until. Use --until in its place.');
  }
  if (flags.test !== undefined && (name !== undefined || flags.until?.length))
    throw new Refusal('usage', '--test is for a run with no loop and no --until. In a loop, give `unbroken` a `test`.');
  if (name !== undefined) {
    refuseUnquoted(folder, name, flags);
    return { loop: applyFlags(await load(name), flags) };
  }
  const stated = applyFlags(emptyLoop('ad-hoc'), flags);
  if (flags.until?.length) return { loop: stated };

  const command =
    flags.testCommand === undefined ? detectTestCommand(folder) : read('--test-command', parseText, flags.testCommand);
  if (command === null) throw nothingToCheck(folder, flags);
  if (flags.test !== undefined) {
    const one = { kind: 'unbroken', command, test: read('--test', parseText, flags.test) } as const;
    return { loop: { ...stated, name: 'test', done: nameConditions([one, ...stated.done]) } };
  }
  const tests = stated.goal ? ({ kind: 'unbroken', command, name: command } as const) : commandCondition(command);
  const done = nameConditions([tests, ...stated.done]);
  return { loop: { ...stated, name: 'tests', done } };
}

/** Lists and conditions are added to the loop's own. Everything else replaces what it says. */
export function applyFlags(loop: Loop, flags: LoopFlags): Loop {
  const { laterAgents, ...rest } = loop;
  const { goalFile, ...withoutGoalFile } = rest;
  return {
    ...(flags.goal === undefined
      ? rest
      : { ...withoutGoalFile, goal: read('--goal', parseText, flags.goal), typedGoal: true }),
    ...(flags.branch !== undefined && { branch: read('--branch', parseBranch, flags.branch) }),
    ...(flags.setup !== undefined && { setup: read('--setup', parseText, flags.setup) }),
    ...(flags.parallel !== undefined && { parallel: read('--parallel', parseCount, flags.parallel) }),
    ...makersWith(loop, flags),
    done: nameConditions([...loop.done, ...conditionsOf(flags)]),
    caps: { ...loop.caps, ...capsOf(flags) },
    editable: [...loop.editable, ...(flags.editable ?? []).map((glob) => read('--editable', parseGlob, glob))],
  };
}

/** In `--until yarn test`, the shell has made a condition of `yarn`, which exits 0, and a loop's name of `test`. */
function refuseUnquoted(folder: string, name: string, { until = [] }: LoopFlags): void {
  if (until.length === 0) return;
  const isLoop = LOOP_EXTENSION.test(name) || listLoops(folder).some((loop) => nearest(name, [loop.name]));
  const program = until.findLast((command) => LAUNCHER.test(command) || (!isLoop && /^\S+$/.test(command)));
  if (!program) return;
  const why = isLoop ? `${code(program)} alone checks nothing.` : `There is no loop named ${code(name)}.`;
  throw new Refusal('usage', `${why} A command with spaces needs quotes: --until "${program} ${name}".`);
}

function conditionsOf({ until = [], completionSignal }: LoopFlags): UnnamedCondition[] {
  const commands = until.map((command) => commandCondition(read('--until', parseText, command)));
  if (completionSignal === undefined) return commands;
  return [...commands, { kind: 'signal', phrase: read('--completion-signal', parseText, completionSignal) }];
}

function capsOf(flags: LoopFlags): Partial<Caps> {
  const given = CAP_FLAGS.filter(([key]) => flags[key] !== undefined);
  return Object.fromEntries(given.map(([key, flag, cap, parse]) => [cap, read(flag, parse, flags[key])]));
}

/** `--agent` names the only maker, and `--model` is for the first. The other flags are for all of them. */
function makersWith(loop: Makers, flags: LoopFlags): Makers {
  const named = loop.laterAgents && namedAgents(loop).find(({ use, acp }) => (acp ?? use) === flags.agent);
  const later = flags.agent === undefined ? (loop.laterAgents ?? []) : [];
  const makers = [
    agentWith(named ?? loop.agent, flags),
    ...later.map((each) => agentWith(each, { ...flags, model: undefined })),
  ];
  return inOrder(makers.filter((each) => each !== null));
}

function agentWith(stated: AgentSpec | null, { agent, model, permissions, allow = [] }: LoopFlags): AgentSpec | null {
  if (agent === undefined && model === undefined && permissions === undefined && allow.length === 0) return stated;
  const base = stated ?? defaultAgent();
  const named = agent === undefined ? undefined : makerNamed(read('--agent', parseAgentName, agent));
  const { use, acp }: Pick<AgentSpec, 'use' | 'acp'> = named ?? base;
  if (use === 'command' && model !== undefined) {
    throw new Refusal(
      'bad-flag',
      "--model cannot reach this loop's maker, which is a command. Add --agent, or leave it out.",
    );
  }
  // One CLI's model, arguments and prices mean nothing to another.
  const sameProgram = base.use === null ? use !== 'acp' : base.use === use && base.acp === acp;
  return {
    ...(sameProgram ? base : { permissions: base.permissions, context: base.context, args: [] }),
    ...(model !== undefined && { model: read('--model', parseText, model) }),
    ...(permissions !== undefined && { permissions: read('--permissions', oneWordOf(PERMISSIONS), permissions) }),
    use,
    ...(acp && { acp, context: 'fresh' }),
    allow: [...new Set([...base.allow, ...allow.map((command) => read('--allow', parseText, command))])],
  };
}

function read<T>(flag: string, parse: ValueParser<T>, typed: string | undefined): T {
  const value = parse(typed);
  if (value instanceof Mistake) throw new Refusal('bad-flag', `${flag} ${value.message}`);
  return value;
}

function nothingToCheck(folder: string, flags: LoopFlags): Refusal {
  const names = listLoops(folder).map(({ name }) => name);
  const signal = flags.completionSignal ? ", and a completion signal alone is only the maker's word" : '';
  const otherwise =
    names.length > 0 ? `name a loop: ${listSome(names, 10)}.` : `use a loop. ${whereToGetLoops(folder)}`;
  const advice = `Say what must pass with --until "COMMAND", or ${otherwise}`;
  return new Refusal('no-condition', `No test command was found in this folder${signal}. ${advice}`);
}
