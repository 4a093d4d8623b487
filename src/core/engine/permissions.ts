import { mkdir, readFile } from 'node:fs/promises';
import { posix, relative, resolve } from 'node:path';
import type { Agent, Grant } from '../agents/agent.ts';
import { commandCondition, nameConditions } from '../config/defaults.ts';
import type { AgentSpec, Condition } from '../config/schema.ts';
import { Refusal } from '../model/refusal.ts';
import type { Environment } from '../process/environment.ts';
import { slashed } from '../process/paths.ts';
import { reachOf } from '../project/commands/reach.ts';
import type { ReadFile } from '../project/commands/recipes.ts';
import { shellSteps } from '../project/commands/shell-steps.ts';
import { PLUMBING, STATIC_TOOL, TEST_RUNNER } from '../project/commands/tools.ts';
import { checkingCommandsOf, interpretersOf } from '../project/everyday-commands.ts';
import { findPackageSources } from '../project/package-sources.ts';
import type { Base } from '../proof/base.ts';

/** The files of the workspace folder, by paths relative to it. */
interface Project {
  read: ReadFile;
  manifests(): Promise<string[]>;
}

const SCRIPT_CALL = /^(npm|pnpm|yarn|bun) /;
const MOST_PACKAGES = 200;

/** The first steps of a test run, which a maker takes by themselves for a quicker answer. */
const ON_THE_WAY: Record<string, string[]> = {
  'go test': ['go build', 'go vet'],
  'cargo test': ['cargo build', 'cargo check'],
  'dotnet test': ['dotnet build'],
};

/** How a maker sees which lines are not covered yet. */
const COVERAGE_VIEWERS: Record<string, string[]> = {
  'go test': ['go tool cover'],
  pytest: ['coverage report'],
  unittest: ['coverage report'],
};

/** What any project needs besides its own tools: `npm test; echo $?`. */
const SHELL_BASICS = ['echo', 'ls', 'grep', 'wc', 'git status', 'git diff', 'git log', 'git show'];
const INTERPRETER = /^(node|python)(?=[\d.]*( |$))/;

/**
 * `present`: the person is at the agent's own screen, and approves commands there. `started`: they set the goal and
 * left. `none`: a schedule, or an issue that anyone could have filed.
 */
export type Attendance = 'present' | 'started' | 'none';

interface Circumstances {
  folder: string;
  env: Environment;
  attendance: Attendance;
}

/**
 * Settles a maker's permissions, with the agent's sandbox if that works here. `notice` says why it does not.
 * The conditions' commands are added once the run has its files.
 */
export async function grantTo(
  agent: Agent,
  { permissions: asked, allow, network }: AgentSpec,
  { folder, env, attendance }: Circumstances,
): Promise<{ grant: Grant; notice?: string }> {
  const grant = { permissions: asked ?? 'project', allow: [...allow], network };
  const objection = agent.objectionTo?.(grant.permissions, env);
  if (objection) throw new Refusal('bad-permissions', objection);
  if (grant.permissions !== 'project' || attendance === 'present') return { grant };

  const status = await agent.findSandbox?.(env);
  if (status?.works) {
    const sandbox = await findPackageSources(folder, env);
    // A sandbox can open only a folder that exists, and cannot make one outside itself.
    await Promise.allSettled(sandbox.caches.map((cache) => mkdir(cache, { recursive: true })));
    return { grant: { ...grant, sandbox } };
  }
  return {
    grant: { ...grant, permissions: asked ?? (attendance === 'none' ? 'least' : 'project') },
    notice: status && `${agent.title}'s sandbox does not work here: ${status.cause}. ${status.advice}`,
  };
}

/** All the commands that a maker may run by name. */
export async function commandsFor(grant: Grant, conditions: readonly Condition[], base: Base): Promise<string[]> {
  const project = projectOf(base);
  const needed = [...(await commandsToAllow(conditions, project)), ...grant.allow];
  if (grant.permissions !== 'project' || grant.sandbox) return needed;
  const { folder } = base.site;
  const checks = nameConditions(checkingCommandsOf(folder).map(commandCondition));
  const interpreters = needed.flatMap((command) => INTERPRETER.exec(command.replace(/^pytest/, 'python'))?.[1] ?? []);
  const further = [...interpreters, ...interpretersOf(folder), ...(await commandsToAllow(checks, project))];
  return [...new Set([...needed, ...further, ...SHELL_BASICS])];
}

/** The least that a maker needs to run: the conditions' commands, and the tools that those come down to. */
export async function commandsToAllow(conditions: readonly Condition[], project: Project): Promise<string[]> {
  const allowed: string[] = [];
  for (const condition of conditions) {
    for (const command of commandsOf(condition)) {
      const programs = await programsOf(command, condition.cwd ?? '.', project);
      const tools = programs.flatMap((program) => (TEST_RUNNER.exec(program) ?? STATIC_TOOL.exec(program))?.[0] ?? []);
      allowed.push(
        ...ownSteps(command).map((step) => upToTool(step, tools)),
        ...programs.filter((program) => /^\w+ (test|run \S+)$/.test(program) && SCRIPT_CALL.test(program)),
        ...tools.flatMap((tool) => [tool, ...(ON_THE_WAY[tool] ?? [])]),
        ...(condition.kind === 'coverage' ? tools.flatMap((tool) => COVERAGE_VIEWERS[tool] ?? []) : []),
      );
    }
  }
  return [...new Set(allowed)];
}

export function projectOf({ snapshots, tree, site: { root, folder } }: Base): Project {
  const fromFolder = (path: string) => slashed(relative(folder, resolve(root, path)));
  return {
    read: (path) => readFile(resolve(folder, path), 'utf8').catch(() => undefined),
    manifests: async () =>
      [...(await snapshots.entries(tree)).keys()].filter((path) => path.endsWith('/package.json')).map(fromFolder),
  };
}

function commandsOf(condition: Condition): string[] {
  if (!('command' in condition)) return [];
  return condition.kind === 'run' && condition.quick ? [condition.command, condition.quick] : [condition.command];
}

/** What a command runs in the end, also through a wrapper (`c8 npm test`) and in the packages of a monorepo. */
async function programsOf(command: string, cwd: string, { read, manifests }: Project): Promise<string[]> {
  const { programs, tasks } = await reachOf(command, cwd, read, manifests);
  const further = programs.filter((program) => SCRIPT_CALL.test(program)).map((program) => reachOf(program, cwd, read));
  const calls = [...new Set(tasks)].map((task) => `npm run ${task}`);
  if (calls.length > 0 && (await isMonorepo(cwd, read))) {
    const packages = (await manifests()).slice(0, MOST_PACKAGES).map((path) => posix.dirname(path));
    further.push(...packages.map((folder) => reachOf(calls.join('; '), folder, read)));
  }
  const behind = (await Promise.all(further)).flatMap((reach) => reach.programs);
  // In a package that has no such script, the call itself is all that is found.
  return [...programs, ...behind.filter((program) => !calls.includes(program))];
}

async function isMonorepo(cwd: string, read: ReadFile): Promise<boolean> {
  const [pnpm, manifest] = await Promise.all(
    ['pnpm-workspace.yaml', 'package.json'].map((name) => read(posix.join(cwd, name))),
  );
  return pnpm !== undefined || /"workspaces"\s*:/.test(manifest ?? '');
}

/** Further arguments are allowed too, so `rm -rf dist` from a longer command must not become a rule of its own. */
function ownSteps(command: string): string[] {
  const steps = shellSteps(command).map(({ words }) => words.join(' '));
  return steps.length === 1 ? [command] : steps.filter((step) => !PLUMBING.test(step));
}

/** `uv run pytest -q tests` allows `uv run pytest`, so that the maker can run one test by itself. */
function upToTool(step: string, tools: string[]): string {
  const ends = tools.map((tool) => ({ tool, at: ` ${step} `.indexOf(` ${tool} `) })).find(({ at }) => at >= 0);
  return ends ? step.slice(0, ends.at + ends.tool.length) : step;
}
