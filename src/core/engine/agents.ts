import type { Agent, AgentRequest, AgentResult, Grant, Session } from '../agents/agent.ts';
import { resolveAgent } from '../agents/agents.ts';
import { invokeAgent } from '../agents/invoke.ts';
import { defaultAgent, isAgentCli } from '../config/defaults.ts';
import type { AgentSpec, CheckerSpec, Loop } from '../config/schema.ts';
import type { AgentLabel } from '../model/events.ts';
import { Refusal } from '../model/refusal.ts';
import { commandEnv } from '../process/shell.ts';
import type { Site } from '../proof/conditions/kind.ts';
import { type Attendance, grantTo } from './permissions.ts';

/** An agent in one role, with the settings that it keeps for the whole run. */
export interface ConfiguredAgent {
  agent: Agent;
  label: AgentLabel;
  settings: Grant & Pick<AgentRequest, 'model' | 'args' | 'prices' | 'agentFile'>;
  /** For the person, at the start of the run. */
  notice?: string;
  invoke(request: AgentRequest): Promise<AgentResult>;
  /** Whether each turn carries on the last one's conversation, and which that is. */
  resumes: boolean;
  session?: Session;
}

export interface RunAgents {
  /** None in a run that only checks. */
  maker: ConfiguredAgent | null;
  checker: ConfiguredAgent | null;
  /** The makers that take over in turn. Each has its own checker, since a default one shares its maker's quota. */
  later?: Pair[];
  /** Why each maker that is left out cannot start. */
  leftOut?: string[];
}

export interface Pair {
  maker: ConfiguredAgent;
  checker: ConfiguredAgent | null;
}

type Place = Pick<Site, 'root' | 'folder'>;

/** A run's makers in order, each with its checker. */
export function pairsOf({ maker, checker, later = [] }: RunAgents): Pair[] {
  return maker ? [{ maker, checker }, ...later] : [];
}

/** Leaves out the makers that cannot start, and refuses, with what to do about it, if none can. Spends nothing. */
export async function resolveMakers(loop: Loop, place: Place, attendance: Attendance): Promise<RunAgents> {
  const found: { maker: ConfiguredAgent; loop: Loop }[] = [];
  const refusals: Refusal[] = [];
  for (const agent of [loop.agent, ...(loop.laterAgents ?? [])]) {
    try {
      found.push({ maker: await resolveMaker({ ...loop, agent }, place, attendance), loop: { ...loop, agent } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error);
    }
  }
  const leftOut = [...new Set(refusals.map(({ message }) => message))];
  // A command has no checker of its own, and borrows one: who made the work must not decide whether it is reviewed.
  const lender = found.find(({ maker }) => maker.label.command === undefined);
  const pairs: Pair[] = [];
  for (const each of found) {
    const from = each.maker.label.command === undefined ? each : (lender ?? each);
    pairs.push({ maker: each.maker, checker: await resolveChecker(from.loop, place, from.maker.agent) });
  }
  const [first, ...later] = pairs;
  if (!first) throw new Refusal(refusals[0]?.code ?? 'no-agent', leftOut.join('\n'));
  return { ...first, later, leftOut };
}

async function resolveMaker(loop: Loop, place: Place, attendance: Attendance): Promise<ConfiguredAgent> {
  const spec = loop.agent ?? defaultAgent();
  const agent = await find(spec, loop, place);
  const env = commandEnv(place.folder, place.root, loop.env);
  const { grant, notice } = await grantTo(agent, spec, { folder: place.folder, env, attendance });
  return { ...configured(agent, spec, grant), notice: notice ?? agent.caveat, resumes: spec.context === 'resume' };
}

/** By default the maker's own CLI on its cheap model. A `command` or `acp` maker has no default checker. */
export async function resolveChecker(loop: Loop, place: Place, maker?: Agent): Promise<ConfiguredAgent | null> {
  const makersSpec = loop.agent ?? defaultAgent();
  const spec = loop.checker ?? (isAgentCli(makersSpec) ? { use: null, args: [] } : 'off');
  if (spec === 'off') {
    if (!loop.done.some(({ kind }) => kind === 'judge')) return null;
    throw new Refusal(
      'no-checker',
      'A judge condition needs a checker, and this loop has none. Name one under "checker".',
    );
  }
  const makers = isAgentCli(makersSpec) ? (maker?.name ?? makersSpec.use) : null;
  const use = spec.use ?? (spec.agentFile ? 'claude' : makers);
  const isMakers = spec.command === undefined && use === makers;
  const agent = isMakers && maker ? maker : await find({ ...spec, use }, loop, place);
  // An agent file names its own model. A CLI with no cheap model to assume uses the maker's, which is known to work.
  const cheap = spec.agentFile ? undefined : (agent.checkerModel ?? (isMakers ? makersSpec.model : undefined));
  const model = spec.model ?? cheap;
  const prices = spec.prices ?? (isMakers && model === makersSpec.model ? makersSpec.prices : undefined);
  return configured(agent, { ...spec, model, prices }, { permissions: 'least', allow: [], agentFile: spec.agentFile });
}

/**
 * The checker of a verification, which must work where the loop's maker is not installed: the one that the loop names
 * or implies, or else the first agent that can start, or else none.
 */
export async function resolveAnyChecker(loop: Loop, place: Place): Promise<ConfiguredAgent | null> {
  if (loop.checker) return resolveChecker(loop, place);
  const namesCli = loop.agent?.use && isAgentCli(loop.agent);
  for (const agent of namesCli ? [loop.agent, null] : [null]) {
    try {
      return await resolveChecker({ ...loop, agent }, place);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return resolveChecker({ ...loop, checker: 'off' }, place);
}

function find(
  spec: { use: string | null; command?: string; acp?: string },
  { env, shell }: Loop,
  { root, folder }: Place,
): Promise<Agent> {
  return resolveAgent(spec, commandEnv(folder, root, env), { cwd: folder, shell });
}

function configured(
  agent: Agent,
  spec: AgentSpec | CheckerSpec,
  settings: Omit<ConfiguredAgent['settings'], 'args'>,
): ConfiguredAgent {
  const { model, args, prices } = spec;
  const command = spec.use === 'acp' ? agent.program : spec.command;
  return {
    agent,
    label: { name: agent.name, model, command },
    settings: { model, args, prices, ...settings },
    invoke: (request) => invokeAgent(agent, request),
    resumes: false,
  };
}
