import { relative } from 'node:path';
import { Cron } from 'croner';
import { CLIS } from '../../agents/agents.ts';
import { subjectOf } from '../../config/defaults.ts';
import type { Loop } from '../../config/schema.ts';
import { code } from '../../config/values/mistake.ts';
import type { AgentName } from '../../config/values/words.ts';
import { Refusal } from '../../model/refusal.ts';
import { slashed } from '../../process/paths.ts';
import { detectSetup } from '../../project/detect.ts';
import { shortHash } from '../../store/paths.ts';
import { findRoot } from '../../workspace/root.ts';
import { workflow } from './github-workflow.ts';
import { verifyWorkflow } from './verify-workflow.ts';

/** The variable that logs each agent in without a browser. opencode's depends on its model's provider. */
const SECRETS: Record<AgentName, string> = {
  claude: 'ANTHROPIC_API_KEY',
  codex: 'CODEX_API_KEY',
  opencode: 'ANTHROPIC_API_KEY',
  gemini: 'GEMINI_API_KEY',
  copilot: 'COPILOT_GITHUB_TOKEN',
};

const NIGHTLY = '17 3 * * *';
const SHORTEST_GAP_MS = 5 * 60_000;
const NICKNAMES: Record<string, string> = {
  '@hourly': '0 * * * *',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@weekly': '0 0 * * 0',
  '@monthly': '0 0 1 * *',
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
};

/** A scheduled GitHub Actions workflow with one job for each of these loops of the folder. */
export function exportGithub(folder: string, loops: Loop[]): string {
  if (loops.length === 0) {
    throw new Refusal(
      'no-loop',
      'A workflow runs the loop files of this folder, and it has none. Try `donewhen init`.',
    );
  }
  const { root } = findRoot(folder);
  const setup = detectSetup(folder) ?? '';
  const jobs = loops.map((loop) => {
    const file = pathOf(loop, root, folder);
    const packages = agentsOf(loop).flatMap((agent) => CLIS.find(({ name }) => name === agent)?.npmPackage ?? []);
    const needed = loop.setup ?? setup;
    const managers = managersFor(needed);
    return {
      id: idFor(loop.name),
      file,
      cron: githubCron(loop),
      packages: [...new Set([...packages, ...managers])].join(' '),
      // A loop with a worktree runs its own setup there.
      setup: loop.worktree && loop.setup ? '' : needed,
    };
  });
  const secrets = [...new Set(loops.flatMap(agentsOf).map((agent) => SECRETS[agent]))];
  return workflow({ jobs, secrets, folder: slashed(relative(root, folder)) || '.' });
}

/** A workflow that runs `verify` on each pull request, with this loop or, if it has no file, the project's tests. */
export function exportVerifying(folder: string, loop: Loop): string {
  const { root } = findRoot(folder);
  const setup = loop.setup ?? detectSetup(folder) ?? '';
  return verifyWorkflow({
    file: loop.file ? pathOf(loop, root, folder) : '',
    // The pull request must not get to say which command is the project's tests.
    command: loop.file ? '' : (loop.done.map(subjectOf)[0] ?? ''),
    packages: managersFor(setup).join(' '),
    setup,
    folder: slashed(relative(root, folder)) || '.',
  });
}

function pathOf({ name, file }: Loop, root: string, folder: string): string {
  if (file && !relative(root, file).startsWith('..')) return `./${slashed(relative(folder, file))}`;
  throw new Refusal('cannot-export', `The loop ${name} is not in the repository. Copy it to .donewhen/ first.`);
}

/** A runner has npm and Yarn, but not these. */
function managersFor(setup: string): string[] {
  return ['pnpm', 'bun'].filter((manager) => setup.startsWith(`${manager} `));
}

function agentsOf({ agent, laterAgents = [], checker }: Loop): AgentName[] {
  const names = [
    ...[agent, ...laterAgents].map((each) => each?.use ?? 'claude'),
    checker === 'off' ? null : checker?.use,
  ];
  return names.flatMap((name) => (name && name !== 'command' && name !== 'acp' ? [name] : []));
}

/** Safe as part of a branch's or an artifact's name, and different for different loops. */
function idFor(name: string): string {
  const id = name
    .replace(/[^\w]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 40);
  return id === name ? id : `${id || 'loop'}-${shortHash(name).slice(0, 6)}`;
}

/** The loop's schedule in the plain five-field cron that GitHub reads. A loop without one runs every night. */
function githubCron({ name, schedule }: Loop): string {
  if (!schedule) return NIGHTLY;
  const refuse = (why: string) =>
    new Refusal('cannot-export', `GitHub cannot run the loop ${code(name)} at ${code(schedule.cron)}: ${why}.`);
  const fields = (NICKNAMES[schedule.cron.toLowerCase()] ?? schedule.cron).split(' ');
  if (fields.length !== 5 || !fields.every((field) => /^(?:[\d*,/-]|[a-z]{3})+$/i.test(field))) {
    throw refuse('it takes five fields made of numbers, names and * , - /');
  }
  const line = [...fields.slice(0, 4), sundayAsZero(fields[4] ?? '')].join(' ');
  const times = new Cron(line, { utcOffset: 0 }).nextRuns(62).map(Number);
  if (times.some((time, index) => time - (times[index - 1] ?? 0) < SHORTEST_GAP_MS)) {
    throw refuse('its firings are at least 5 minutes apart');
  }
  return line;
}

/** GitHub's weekdays end at 6. */
function sundayAsZero(weekdays: string): string {
  return weekdays.replace(/-(?:7|sun)(?=,|$)/gi, '-6,0').replace(/(?<=^|,)7(?=,|$)/g, '0');
}
