import { parseLoop } from '../../../src/core/config/parse.ts';

export const read = (text, folder) => parseLoop(text, { name: 'fix', file: 'fix.yaml', folder });

/** The loop in a text that is known to have no error. */
export function loopOf(text, folder) {
  const { loop, problems } = read(text, folder);
  if (!loop) throw new Error(`${problems[0].message}\n${text}`);
  return loop;
}

export const applyFix = (text, { start, end, text: replacement }) =>
  text.slice(0, start) + replacement + text.slice(end);

export const packageJson = (scripts, rest = {}) => ({ 'package.json': JSON.stringify({ scripts, ...rest }) });
