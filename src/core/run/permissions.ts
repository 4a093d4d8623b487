import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { reachOf } from '../guard/originals/reach.ts';
import { shellSteps } from '../guard/originals/shell-steps.ts';
import { PLUMBING, STATIC_TOOL, TEST_RUNNER } from '../guard/originals/tools.ts';
import type { Condition } from '../loop/schema.ts';

const FROM_NPM = /^(jest|vitest|mocha|ava|tape?|(vue-)?tsc|eslint|biome|oxlint|prettier)$/;

/** The least that a maker needs to run: the conditions' commands, and the runners that those come down to. */
export async function commandsToAllow(conditions: readonly Condition[], folder: string): Promise<string[]> {
  const read = (path: string) => readFile(resolve(folder, path), 'utf8').catch(() => undefined);
  const allowed = new Set<string>();
  for (const condition of conditions) {
    if (!('command' in condition)) continue;
    for (const command of [
      condition.command,
      ...(condition.kind === 'run' && condition.quick ? [condition.quick] : []),
    ]) {
      const steps = shellSteps(command).map(({ words }) => words.join(' '));
      const { programs } = await reachOf(command, condition.cwd ?? '.', read);
      const tools = programs.flatMap((program) => (TEST_RUNNER.exec(program) ?? STATIC_TOOL.exec(program))?.[0] ?? []);
      // Further arguments are allowed too, so `rm -rf dist` from a longer command must not become a rule of its own.
      const own = steps.length === 1 ? [command] : steps.filter((step) => !PLUMBING.test(step));
      for (const line of own) allowed.add(upToTool(line, tools));
      for (const tool of tools)
        for (const form of FROM_NPM.test(tool) ? [tool, `npx ${tool}`] : [tool]) allowed.add(form);
    }
  }
  return [...allowed];
}

/** `uv run pytest -q tests` allows `uv run pytest`, so that the maker can run one test by itself. */
function upToTool(line: string, tools: string[]): string {
  const tool = tools.find((name) => ` ${line} `.includes(` ${name} `));
  return tool && !/ run(-script)? $/.test(line.split(tool)[0]?.replace(/^(uv|poetry|pipenv|pdm|hatch) run/, '') ?? '')
    ? line.slice(0, ` ${line} `.indexOf(` ${tool} `) + tool.length)
    : line;
}
