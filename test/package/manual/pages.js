import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { readText } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';

const docs = readdirSync(join(projectRoot, 'docs')).filter((name) => name.endsWith('.md'));

/** Every Markdown token of the manual, each with its `page`. */
const TOKENS = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page) => {
  const tokens = [];
  marked.walkTokens(marked.lexer(readText(projectRoot, page)), (token) => tokens.push({ ...token, page }));
  return tokens;
});

export const tokensOf = (type) => TOKENS.filter((token) => token.type === type);
export const blocksOf = (lang) => tokensOf('code').filter((block) => block.lang === lang);

export const isDonewhen = (command) => command.startsWith('donewhen ');

/** The commands of the shell blocks, without their comments. */
export const COMMANDS = blocksOf('sh')
  .flatMap(({ text }) => text.split('\n'))
  .flatMap((line) => line.replace(/(^|\s)#.*/, '').split(' && '))
  .map((command) => command.trim())
  .filter(Boolean);
