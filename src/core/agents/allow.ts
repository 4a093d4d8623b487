import { simpleCommands } from '../project/commands/shell-steps.ts';

/** Models wrap a test command in these out of habit. Claude Code and Copilot CLI allow them unasked. */
export const WRAPPERS = ['cd', 'head', 'tail'];

const MANAGER = /^(npm|pnpm|yarn|bun) (?:(?:-r|--recursive|--workspaces|-ws) )?(?:run(?:-script)? )?([\w:.-]+)$/;
const NOT_A_SCRIPT = /^(i|install|ci|add|remove|update|exec|dlx|x|run|publish|link)$/;
const NODE_TOOL = /^(?:npx )?(jest|vitest|mocha|ava|tape?|c8|nyc|(?:vue-)?tsc|eslint|biome|oxlint|prettier)$/;
const PYTHON_TOOL = /^(?:\S*\/)?(?:python[\d.]* -m )?(pytest|unittest|mypy|ruff|flake8|pylint|black|coverage)$/;
const MAVEN = /^(mvn|\.\/mvnw)(?: -\S+)* (test|verify)$/;

/** What goes between a package manager and a script, to choose the packages that it runs in. */
const SELECTORS: Record<string, string[]> = {
  npm: ['-w *', '--workspace *', '--prefix *'],
  pnpm: ['-r', '--filter *', '-F *', '-C *', '--dir *'],
  yarn: ['workspace *'],
  bun: ['--filter *'],
};

/** For an agent whose rules match the start of a command. It judges each part of `a && b | c` by itself. */
export function allowedStarts(allow: string[]): string[] {
  return [...new Set(allow.flatMap(simpleCommands).flatMap(spellingsOf))];
}

/**
 * A command, and the other ways in which a model types the same one. An agent matches its rules against the text, so
 * `pnpm test` would not allow `pnpm run test`. A `*` stands for any text.
 */
function spellingsOf(command: string): string[] {
  return [command, ...ofScript(command), ...ofNodeTool(command), ...ofPythonTool(command), ...ofMaven(command)];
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

function ofPythonTool(command: string): string[] {
  const tool = PYTHON_TOOL.exec(command)?.[1];
  if (!tool) return [];
  const calls = [tool, `python -m ${tool}`, `python3 -m ${tool}`];
  return ['', '.venv/bin/', './.venv/bin/', 'venv/bin/'].flatMap((folder) => calls.map((call) => folder + call));
}

function ofMaven(command: string): string[] {
  const [, program, goal] = MAVEN.exec(command) ?? [];
  return goal ? [goal, 'test', 'compile'].flatMap((each) => [`${program} ${each}`, `${program} * ${each}`]) : [];
}
