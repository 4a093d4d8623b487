import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { parse as shellWords } from 'shell-quote';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/verbs.ts';
import { read } from '../core/loop/read.js';
import { readText } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';

const PAGES = ['README.md', ...readdirSync(join(projectRoot, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

function tokensOf(page) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readText(projectRoot, page)), (token) => tokens.push(token));
  return tokens;
}

function examples(pick) {
  return PAGES.flatMap((page) => tokensOf(page).flatMap((token) => pick(token).map((example) => [page, example])));
}

const loops = examples(({ type, lang, text }) => (type === 'code' && lang === 'yaml' ? [text] : []));
const links = examples(({ type, href }) =>
  (type === 'link' || type === 'image') && !/^https?:/.test(href) ? [href] : [],
);
const lines = examples(({ type, lang, text }) => (type === 'codespan' || lang === 'sh' ? text.split('\n') : []));

test('every loop in the manual is valid, given a condition where it shows other keys', () => {
  expect(loops.length).toBeGreaterThan(10);
  for (const [page, text] of loops) {
    const { problems } = read(/^done:/m.test(text) ? text : `${text}\ndone: [npm test]`);
    expect(
      problems.filter(({ severity }) => severity === 'error'),
      `${page}:\n${text}`,
    ).toEqual([]);
  }
});

test('every command line in the manual names a verb and flags that exist', () => {
  const commands = lines.filter(([, line]) => /^donewhen [a-z]/.test(line));
  expect(commands.length).toBeGreaterThan(30);
  for (const [page, line] of commands) {
    const words = shellWords(line).slice(1);
    let verb = createProgram();
    while (verb.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
      const name = words.shift();
      verb = verb.commands.find((each) => each.name() === name);
      expect(verb, `${page}: ${line}`).toBeDefined();
    }
    const flags = words.filter((word) => /^--\w/.test(word));
    expect(
      verb.options.map(({ long }) => long),
      `${page}: ${line}`,
    ).toEqual(expect.arrayContaining(flags));
  }
});

test('every npm script in the manual exists', () => {
  const { scripts } = JSON.parse(readText(projectRoot, 'package.json'));
  const ours = lines.filter(([page]) => /README|architecture|benchmarks|editor/.test(page));
  const named = ours.flatMap(([, line]) => /^npm run ([\w:]+)/.exec(line)?.[1] ?? []);
  expect(named.length).toBeGreaterThan(3);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
});

test('every link in the manual leads to a file, and to a heading that it has', () => {
  for (const [page, link] of links) {
    const [path, heading] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(join(projectRoot, target)), `${page}: ${link}`).toBe(true);
    if (!heading) continue;
    const slugs = tokensOf(target)
      .filter(({ type }) => type === 'heading')
      .map(({ text }) =>
        text
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    expect(slugs, `${page}: ${link}`).toContain(heading);
  }
});
