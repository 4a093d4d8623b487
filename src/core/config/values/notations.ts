import { isDeepStrictEqual } from 'node:util';
import { Cron } from 'croner';
import { type JSONValue, jsonpath } from 'json-p3';
import picomatch from 'picomatch';
import { ifPossible } from '../../model/if-possible.ts';
import { code, expected, Mistake } from './mistake.ts';
import { notation, parseLiteral } from './words.ts';

/** Spaces at either end are part of what is looked for. */
export const parseSought = notation((text) => text || expected('text', text), parseLiteral);

export const parseRegex = notation((source) => {
  const [, inside] = /^\/(\^.*|.*\$)\/$/.exec(source) ?? [];
  if (inside) return expected('a regular expression without slashes around it', source, inside);
  const fault = faultOf(() => new RegExp(source));
  return fault ? new Mistake(`is not a valid JavaScript regular expression: ${fault.split(': ').at(-1)}.`) : source;
}, parseSought);

export const parseJsonPath = notation((path) => {
  const compiles = (query: string) => !faultOf(() => jsonpath.compile(query));
  if (compiles(path)) return path;
  return expected('a JSONPath such as $.items[0].id', path, [`$.${path}`, `$${path}`].find(compiles));
});

/** What `git check-ref-format --branch` refuses. */
const NO_BRANCH = /^[-/.]|[\s\p{Cc}~^:?*[\\]|\.\.|\/[/.]|@\{|[/.]$|\.lock(\/|$)|^(HEAD|@)$|^refs\//u;

export const parseBranch = notation((name) =>
  NO_BRANCH.test(name) ? expected('a name that git allows for a branch', name) : name,
);

const LONGEST = 1000;

export const parseGlob = notation((glob) => {
  if (glob.length > LONGEST) return new Mistake(`must be a glob of at most ${LONGEST} characters.`);
  if (/^!(?!\()/.test(glob)) {
    return new Mistake('cannot start with `!`. `protect` adds to the originals, and `editable` takes out of them.');
  }
  if (/^(?:\/|~\/|[a-z]:[\\/])/i.test(glob)) return expected('relative to the workspace folder', glob);
  if (/\\[\w*.]/.test(glob)) return expected('written with forward slashes', glob, glob.replaceAll('\\', '/'));
  if (ifPossible(() => picomatch.makeRe(glob, { strictBrackets: true, debug: true }))) return glob;
  return new Mistake(`is not a valid glob: ${code(glob)}. Close its brackets, or put \\ before a literal one.`);
});

/** YAML has values that JSON lacks, such as `.inf`. Nothing could ever equal one. */
export function parseJsonValue(input: unknown): JSONValue | Mistake {
  const value: JSONValue = JSON.parse(JSON.stringify(input));
  return isDeepStrictEqual(value, input) ? value : expected('a JSON value', input);
}

export const parseUrl = notation((url) => {
  if (isWebAddress(url)) return url;
  const withScheme = `http://${url}`;
  const likely = /^\w/.test(url) && !url.includes('//') && isWebAddress(withScheme);
  return expected('an http:// or https:// URL', url, likely ? withScheme : undefined);
});

export const parseCron = notation((typed) => {
  const line = typed.replace(/\s+/g, ' ');
  if (line.length > 500 || !/^(?:@\w+|[^ :]+(?: [^ :]+){4,5})$/.test(line)) {
    return expected('five cron fields (minute, hour, day, month, weekday) such as "0 3 * * 1-5"', typed);
  }
  const fault = faultOf(() => {
    if (!new Cron(line).nextRun()) throw new Error('that date never comes');
  });
  return fault ? new Mistake(`is not a usable cron line: ${code(fault.replace(/^CronPattern: /, ''))}.`) : line;
});

function isWebAddress(url: string): boolean {
  return /^https?:\/\/[^\s/]\S*$/i.test(url) && URL.canParse(url);
}

function faultOf(attempt: () => unknown): string | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
