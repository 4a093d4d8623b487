import { posix } from 'node:path';
import { parse } from 'shell-quote';
import { MAKEFILES } from '../ecosystems/make.ts';
import { makeRules } from './make.ts';
import { innerLines, type Project } from './recipes.ts';

const DEEPEST = 6;
const CALLS_SCRIPTS = /^((npm|pnpm|yarn)( run)? [\w:-]+|(run-s|npm-run-all)( [\w:-]+)+)$/;
const CHANGES_THE_SHELL = /^((cd|export|set|source|\.) |\w+=\S*$)/;

/** The commands of `a && b`, also through package scripts and make, so that each can run alone. Anything harder is one command. */
export async function chainOf(line: string, cwd: string, project: Project, depth = 0): Promise<string[]> {
  const links = line.split('&&').map((link) => link.trim());
  if (depth > DEEPEST || !isPlainChain(line, links)) return [line];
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
  const text = (await Promise.all(MAKEFILES.map((name) => project.read(posix.join(cwd, name))))).find(Boolean) ?? '';
  const rules = makeRules(text).filter(({ names }) => names.includes(target));
  const needs = rules.flatMap((rule) => rule.needs.map((need) => `make ${need}`));
  const lines = [...needs, ...rules.flatMap((rule) => rule.lines)];
  const needsMake = /^(export|-?include|if\w+|\.ONESHELL)\b/m.test(text) || lines.some((line) => line.includes('$'));
  return needsMake ? [] : lines;
}

function isPlainChain(line: string, links: string[]): boolean {
  if (/[\n`$#]/.test(line) || links.some((link) => CHANGES_THE_SHELL.test(link))) return false;
  const operators = parse(line).flatMap((token) => (typeof token === 'object' && 'op' in token ? [token.op] : []));
  return operators.filter((op) => op !== 'glob').join('') === '&&'.repeat(links.length - 1);
}
