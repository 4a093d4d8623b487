import { isAbsolute } from 'node:path';
import { listSome } from '../model/format.ts';
import { maskQuoted, simpleCommands, withoutAssignments } from '../project/commands/shell-steps.ts';
import { inGitBashToo } from '../project/commands/windows-words.ts';
import type { AgentRequest, Grant } from './agent.ts';

/** Models wrap a test command in these out of habit. Claude Code and Copilot CLI allow them unasked. */
export const WRAPPERS = ['cd', 'head', 'tail'];

/** Refused by name under `project`, where a broad rule or a sandbox would let them through. */
const PUBLISHING = [
  ...['git commit', 'git push', 'gh pr', 'gh release', 'docker push', 'twine upload', 'gem push', 'mvn deploy'],
  ...['npm', 'pnpm', 'yarn', 'yarn npm', 'bun', 'cargo', 'uv', 'poetry'].map((manager) => `${manager} publish`),
];
const MOST_SHOWN = 12;

const MANAGER = /^(npm|pnpm|yarn|bun) (?:(?:-r|--recursive|--workspaces|-ws) )?(?:run(?:-script)? )?([\w:.-]+)$/;
const NOT_A_SCRIPT = /^(i|install|ci|add|remove|update|exec|dlx|x|run|publish|link)$/;
const NODE_TOOL = /^(?:npx )?(jest|vitest|mocha|ava|tape?|c8|nyc|(?:vue-)?tsc|eslint|biome|oxlint|prettier)$/;
const PYTHON_TOOL = /^(?:\S*\/)?(?:python[\d.]* -m )?(pytest|unittest|mypy|ruff|flake8|pylint|black|coverage)$/;
const VENVS = ['', '.venv/bin/', './.venv/bin/', 'venv/bin/'];
const MAVEN = /^(mvn|\.\/mvnw)(?: -\S+)* (test|verify)$/;

/** What goes between a package manager and a script, to choose the packages that it runs in. */
const SELECTORS: Record<string, string[]> = {
  npm: ['-w *', '--workspace *', '--prefix *'],
  pnpm: ['-r', '--filter *', '-F *', '-C *', '--dir *'],
  yarn: ['workspace *'],
  bun: ['--filter *'],
};

/** One phrase each. `commands` is for an agent that does more than its list says. */
export function describeGrant({ permissions, allow }: Grant, commands?: string[]): string[] {
  if (permissions === 'full') return ['do anything that you can, without asking (permissions: full)'];
  const listed = permissions === 'least' ? allow.map((command) => `run ${command}`) : [withoutSandbox(allow)];
  return [`edit files in the workspace (permissions: ${permissions})`, ...(commands ?? listed)];
}

export function withoutSandbox(commands: string[]): string {
  return `run, with no sandbox: ${listSome(commands, MOST_SHOWN)}`;
}

/** The commands that commit, push or publish, but for those that the person has allowed by name. */
export function forbiddenStarts({ permissions, allow }: Grant): string[] {
  const isAllowed = (start: string) => allow.flatMap(simpleCommands).some((each) => `${each} `.startsWith(`${start} `));
  return permissions === 'project' ? PUBLISHING.filter((start) => !isAllowed(start)) : [];
}

/** What a sandbox may write to. Cargo's build folder is outside the project in a copy, and wherever the person says. */
export function writableFolders({ root, env, sandbox }: AgentRequest): string[] {
  return [root, ...(sandbox?.caches ?? []), ...[env.CARGO_TARGET_DIR ?? ''].filter(isAbsolute)];
}

/** For an agent that asks before it runs a line. Every part must be allowed, and none may write outside its folder. */
export function isAllowed(line: string, grant: Grant): boolean {
  if (grant.permissions === 'full') return true;
  const [allowed, forbidden] = [[...allowedStarts(grant.allow), ...WRAPPERS], forbiddenStarts(grant)];
  const isPartAllowed = (part: string) => {
    if (allowed.includes(part)) return true;
    const command = grant.permissions === 'project' ? withoutAssignments(part) : part;
    const startsWith = (start: string) => new RegExp(`^${startPattern(start)}(\\s|$)`).test(command);
    return !reachesFurther(part) && allowed.some(startsWith) && !forbidden.some(startsWith);
  };
  const parts = simpleCommands(line);
  return parts.length > 0 && parts.every(isPartAllowed);
}

/** One of `allowedStarts` as a regular expression. */
export function startPattern(start: string): string {
  return start.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '\\S*');
}

/** Whether a command runs another by substitution, or sends its output anywhere but to a plain relative path. */
function reachesFurther(command: string): boolean {
  const expanded = command.replace(/"(?:\\.|[^"\\])*"|\\.|'[^']*'/gs, (text) => (text[0] === '"' ? text : '_'));
  const syntax = maskQuoted(command, '"').replace(/>&\d|>\s*\/dev\/null\b|>>?\s*\w[\w-]*([./]\w[\w-]*)*(?=\s|$)/g, '');
  return /\$\(|`/.test(expanded) || /[>(]/.test(syntax);
}

/** For an agent whose rules match the start of a command. It judges each part of `a && b | c` by itself. */
export function allowedStarts(allow: string[]): string[] {
  return [...new Set(allow.flatMap(simpleCommands).flatMap(inGitBashToo).flatMap(spellingsOf))];
}

/**
 * A command, and the other ways in which a model types the same one. An agent matches its rules against the text, so
 * `pnpm test` would not allow `pnpm run test`. A `*` stands for any text.
 */
function spellingsOf(command: string): string[] {
  return [
    command,
    ...ofScript(command),
    ...ofNodeTool(command),
    ...ofPython(command),
    ...ofPythonTool(command),
    ...ofMaven(command),
  ];
}

function ofScript(command: string): string[] {
  const [, manager = '', script = ''] = MANAGER.exec(command) ?? [];
  if (!script || NOT_A_SCRIPT.test(script)) return [];
  const needsRun = manager === 'bun' || (manager === 'npm' && script !== 'test');
  const calls = needsRun ? [`run ${script}`] : [`run ${script}`, script];
  const starts = [manager, ...(SELECTORS[manager] ?? []).map((selector) => `${manager} ${selector}`)];
  return starts.flatMap((start) => calls.map((call) => `${start} ${call}`));
}

function ofNodeTool(command: string): string[] {
  const tool = NODE_TOOL.exec(command)?.[1];
  const launchers = ['', 'npx ', 'pnpm ', 'pnpm exec ', 'pnpm --filter * exec ', 'yarn ', 'bunx '];
  return tool ? [...launchers, 'node_modules/.bin/', './node_modules/.bin/'].map((start) => start + tool) : [];
}

function ofPython(command: string): string[] {
  return command === 'python' ? VENVS.flatMap((folder) => [`${folder}python`, `${folder}python3`]) : [];
}

function ofPythonTool(command: string): string[] {
  const tool = PYTHON_TOOL.exec(command)?.[1];
  if (!tool) return [];
  const calls = [tool, `python -m ${tool}`, `python3 -m ${tool}`];
  return VENVS.flatMap((folder) => calls.map((call) => folder + call));
}

function ofMaven(command: string): string[] {
  const [, program, goal] = MAVEN.exec(command) ?? [];
  return goal ? [goal, 'test', 'compile'].flatMap((each) => [`${program} ${each}`, `${program} * ${each}`]) : [];
}
