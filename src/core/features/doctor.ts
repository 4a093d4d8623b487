import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type AgentSurvey, surveyAgents } from '../agents/agents.ts';
import { isAgentCli } from '../config/defaults.ts';
import { listLoops } from '../config/files.ts';
import { readLoopFile } from '../config/load.ts';
import { runCommand } from '../process/command.ts';
import { cleanEnv } from '../process/environment.ts';
import { stateHome } from '../process/home.ts';
import { commandEnv, findProgram, shellInvocation } from '../process/shell.ts';
import { localSupervisor } from '../process/supervisor.ts';
import { detectTestCommand } from '../project/detect.ts';
import { makeFolder } from '../store/files.ts';
import { gitEnvironment, gitLine } from '../workspace/git.ts';
import { findRoot } from '../workspace/root.ts';

export interface Diagnosis {
  name: string;
  /** `absent`: missing, and a run can do without it. */
  status: 'ok' | 'absent' | 'problem';
  detail: string;
  advice?: string;
  /** On the line about an agent. */
  agent?: AgentSurvey;
}

type Finding = Omit<Diagnosis, 'name'>;

const OLDEST_GIT = '2.32';
const SHELL_TIMEOUT_MS = 15_000;

/** What a run in `folder` needs, and whether it is here. Nothing is spent, and no test is run. */
export async function diagnose(folder: string): Promise<{ findings: Diagnosis[]; agents: AgentSurvey[] }> {
  const [git, shell, agents] = await Promise.all([examineGit(folder), examineShell(folder), surveyAgents(cleanEnv())]);
  const findings = [
    { name: 'Git', ...git },
    { name: 'Shell', ...shell },
    { name: 'State folder', ...examineStateFolder() },
    { name: 'Test command', ...examineTestCommand(folder) },
    ...(await agentDiagnoses(agents, folder)),
  ];
  return { findings, agents };
}

async function examineGit(cwd: string): Promise<Finding> {
  const printed = await gitLine({ cwd, env: gitEnvironment() }, ['--version']).catch(() => '');
  const version = /\d+(\.\d+)+/.exec(printed)?.[0];
  const isNewEnough = version && version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0;
  if (isNewEnough) return { status: 'ok', detail: version };
  const advice = `Install git ${OLDEST_GIT} or later. Donewhen takes its snapshots with it.`;
  return { status: 'problem', detail: version ? `${version} is too old` : 'not found', advice };
}

async function examineShell(cwd: string): Promise<Finding> {
  const [env, command] = [cleanEnv(), 'exit 0'];
  const [shell = ''] = shellInvocation({ command }, env).argv;
  const result = await runCommand({ command, cwd, env, timeoutMs: SHELL_TIMEOUT_MS, supervisor: localSupervisor() });
  if (result.exitCode === 0) return { status: 'ok', detail: shell };
  return { status: 'problem', detail: `${shell} does not run`, advice: 'Name another with `shell` in the loop file.' };
}

function examineStateFolder(): Finding {
  const home = stateHome();
  try {
    rmSync(mkdtempSync(join(makeFolder(home), '.probe-')), { recursive: true });
    return { status: 'ok', detail: home };
  } catch (error) {
    const advice = 'Set DONEWHEN_HOME to a folder that you can write to.';
    return { status: 'problem', detail: `${home} cannot be written (${(error as Error).message})`, advice };
  }
}

function examineTestCommand(folder: string): Finding {
  const command = detectTestCommand(folder);
  if (command === null) {
    return { status: 'absent', detail: 'none detected', advice: 'Say what must pass with --until, or in a loop file.' };
  }
  const [program = ''] = command.split(' ');
  if (findProgram(program, commandEnv(folder, findRoot(folder).root), folder)) return { status: 'ok', detail: command };
  return { status: 'problem', detail: command, advice: `${program} is not on the PATH.` };
}

/** One usable agent is enough, so only the lack of any is a problem. */
async function agentDiagnoses(agents: AgentSurvey[], folder: string): Promise<Diagnosis[]> {
  const isUsable = ({ installed, loggedIn }: AgentSurvey) => installed && loggedIn !== false;
  const anyUsable = agents.some(isUsable);
  const each = agents.map(
    (agent): Diagnosis => ({
      name: agent.title,
      status: isUsable(agent) ? 'ok' : 'absent',
      detail: describeAgent(agent),
      advice: agent.installed || !anyUsable ? agent.advice : undefined,
      agent,
    }),
  );
  if (anyUsable) return [...each, ...agents.filter(isUsable).map(sandboxDiagnosis)];
  const loops = await Promise.all(listLoops(folder).map(async ({ file }) => (await readLoopFile(folder, file)).loop));
  if (loops.length > 0 && loops.every((loop) => loop?.agent && !isAgentCli(loop.agent))) {
    return [...each, { name: 'Agent', status: 'ok', detail: 'every loop here has a `command` or `acp` maker' }];
  }
  const advice = 'Install one of those above and log in, or give the loop a `command` maker.';
  return [...each, { name: 'Agent', status: 'problem', detail: 'none can be used', advice }];
}

function sandboxDiagnosis({ title, sandbox }: AgentSurvey): Diagnosis {
  const name = `${title} sandbox`;
  if (!sandbox) return { name, status: 'absent', detail: 'not used, so it may run only a list of commands' };
  if (sandbox.works) return { name, status: 'ok', detail: 'works' };
  return { name, status: 'absent', detail: sandbox.cause, advice: sandbox.advice };
}

function describeAgent({ installed, version, loggedIn }: AgentSurvey): string {
  if (!installed) return 'not installed';
  const login = loggedIn === null ? 'login unknown until it is used' : loggedIn ? 'logged in' : 'not logged in';
  return `${version ?? 'installed'}, ${login}`;
}
