import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as shellWords } from 'shell-quote';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { createProgram } from '../../../src/cli/verbs.ts';
import { projectRoot } from '../../support/tools.js';
import { isDonewhen, tokensOf } from './pages.js';

const spans = tokensOf('codespan');

test('every `donewhen` command in a sentence or a table names a verb and flags that exist', () => {
  const commands = spans.filter(({ text }) => isDonewhen(text));
  expect(commands.length).toBeGreaterThan(20);
  for (const { page, text } of commands) {
    const words = shellWords(text).slice(1);
    let verb = createProgram();
    while (verb.commands.length > 0 && /^[a-z]/.test(words[0] ?? '')) {
      const name = words.shift();
      verb = verb.commands.find((each) => each.name() === name);
      expect(verb, `${page}: ${text}`).toBeDefined();
    }
    const known = [...verb.options.map(({ long }) => long), '--help'];
    expect(known, `${page}: ${text}`).toEqual(expect.arrayContaining(words.filter((word) => /^--\w/.test(word))));
  }
});

test("every one of the project's npm scripts that is named exists", () => {
  const ours = spans.filter(({ page }) => /README|architecture|benchmarks|editor/.test(page));
  const named = ours.flatMap(({ text }) => /^npm run ([\w:]+)/.exec(text)?.[1] ?? []);
  expect(named.length).toBeGreaterThan(3);
  expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(named));
});

test('every link leads to a file, and to a heading that it has', () => {
  const links = [...tokensOf('link'), ...tokensOf('image')].filter(({ href }) => !/^https?:/.test(href));
  for (const { page, href } of links) {
    const [path, heading] = href.split('#');
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(join(projectRoot, target)), `${page}: ${href}`).toBe(true);
    if (heading) expect(anchorsOf(target), `${page}: ${href}`).toContain(heading);
  }
});

test('the README leads to every page', () => {
  const linked = tokensOf('link').flatMap(({ page, href }) => (page === 'README.md' ? href : []));
  expect(['README.md', ...linked]).toEqual(expect.arrayContaining(tokensOf('heading').map(({ page }) => page)));
});

test("the README's figures are those of the benchmarks", () => {
  const rowsOf = (name) =>
    tokensOf('table').flatMap(({ page, rows }) =>
      page === name ? rows.map((row) => row.map(({ text }) => text)) : [],
    );
  const headlines = rowsOf('README.md').filter((row) => row.length === 3);
  expect(headlines.length).toBeGreaterThan(2);
  for (const [label, ...figures] of headlines) {
    expect(rowsOf('docs/benchmarks.md'), label).toContainEqual(expect.arrayContaining(figures));
  }
});

function anchorsOf(target) {
  const headings = tokensOf('heading').filter(({ page }) => join(page) === join(target));
  return headings.map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}
