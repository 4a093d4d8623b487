import { hasDirectives, makeRules, readMakefile } from '../makefile.ts';
import { innerLines, type Project } from './recipes.ts';
import { independentCommands } from './shell-steps.ts';

const DEEPEST = 6;
const CALLS_SCRIPTS = /^((npm|pnpm|yarn)( run)? [\w:-]+|(run-s|npm-run-all)( [\w:-]+)+)$/;

/** The commands of `a && b`, also through package scripts and make, so that each can run alone. Anything harder is one command. */
export async function chainOf(line: string, cwd: string, project: Project, depth = 0): Promise<string[]> {
  const links = independentCommands(line);
  if (depth > DEEPEST || !links) return [line];
  const chain: string[] = [];
  for (const link of links) {
    const lines = await linesBehind(link, cwd, project);
    if (lines.length === 0) chain.push(link);
    for (const inner of lines) chain.push(...(await chainOf(inner, cwd, project, depth + 1)));
  }
  return chain;
}

async function linesBehind(link: string, cwd: string, project: Project): Promise<string[]> {
  if (CALLS_SCRIPTS.test(link)) return (await innerLines(link.split(' '), cwd, project)).lines.map(({ line }) => line);
  const target = /^make ([\w-]+)$/.exec(link)?.[1];
  if (!target) return [];
  const text = await readMakefile(cwd, project.read);
  const rules = makeRules(text).filter(({ names }) => names.includes(target));
  const needs = rules.flatMap((rule) => rule.needs.map((need) => `make ${need}`));
  const lines = [...needs, ...rules.flatMap((rule) => rule.lines)];
  const needsMake = hasDirectives(text) || lines.some((line) => line.includes('$'));
  return needsMake ? [] : lines;
}
