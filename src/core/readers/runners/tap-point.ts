import type { Failure } from '../../model/check.ts';
import { placeIn, placeInTest, toMessage } from '../failure.ts';
import { blockAfter, indentOf } from '../lines.ts';
import type { TestStatus } from '../report.ts';

/** One `ok` or `not ok` line, and the diagnostics under it. */
export interface Point {
  indent: number;
  name: string;
  status: TestStatus;
  /** Its YAML block, by key: the lines of each value. */
  fields: Map<string, string[]>;
  index: number;
  end: number;
}

const POINT = /^( *)(not )?ok(?: (\d{1,9}))?(?: (.*))?$/;
const DIRECTIVE = /(?:^| )# *(?:skip|todo)/i;

export function readPoint(lines: string[], index: number): Point | null {
  const [whole, margin = '', not, number = '', rest = ''] = POINT.exec(lines[index] ?? '') ?? [];
  // `go test` starts a package's line with "ok" too, and then a tab.
  if (!whole || rest.startsWith(' \t')) return null;
  const directive = rest.search(DIRECTIVE);
  const name = (directive < 0 ? rest : rest.slice(0, directive))
    .replace(/^- /, '')
    .replace(/ (?:# time=[\d.]+m?s|in \d+ms)$/, '')
    .replace(/\\([#\\])/g, '$1')
    .trim();
  const status = directive >= 0 ? 'skipped' : not ? 'failed' : 'passed';
  const yaml = yamlUnder(lines, index, margin.length);
  return {
    indent: margin.length,
    name: name || `test ${number}`,
    status,
    fields: toFields(yaml),
    index,
    end: index + yaml.length,
  };
}

export function field({ fields }: Point, key: string): string | undefined {
  return fields.get(key)?.[0]?.replace(/^'(.*)'$/, '$1');
}

export function failureAt(lines: string[], point: Point, name: string): Failure {
  const { fields } = point;
  if (fields.size === 0) return failureFromComments(lines, point, name);
  const said = (fields.get('error') ?? fields.get('message') ?? []).map((line) => line.replace(/^'(.*)'$/, '$1'));
  const values = ['expected', 'actual', 'wanted', 'found', 'diff'].flatMap((key) => {
    const value = fields.get(key)?.map((line) => line.trim());
    return value ? [`${key}: ${value.join(' ')}`] : [];
  });
  const location = placeIn(field(point, 'location') ?? '');
  const frames = [...(fields.get('at') ?? []), ...(fields.get('stack') ?? [])].map(placeIn);
  return { name, message: toMessage([...said, ...values]), ...placeInTest([...frames, location], location.file) };
}

/** Bats, Perl and shell suites explain a failure in comments. */
function failureFromComments(lines: string[], point: Point, name: string): Failure {
  const comments = blockAfter(lines, point.index, (line) => !/^ *#/.test(line), 30).map((line) => line.trim().slice(1));
  const [, file, line] = /\b(?:in test file|at) ([^\s,]+),? line (\d+)/.exec(comments.join('\n')) ?? [];
  return { name, message: toMessage(comments), ...(file && { file, line: Number(line) }) };
}

function yamlUnder(lines: string[], index: number, indent: number): string[] {
  const opening = lines[index + 1] ?? '';
  if (opening.trim() !== '---' || indentOf(opening) <= indent) return [];
  const closing = opening.replace('---', '...');
  const isOutside = (line: string) => line === closing || (line !== '' && indentOf(line) <= indent);
  return blockAfter(lines, index, isOutside, Infinity);
}

function toFields(yaml: string[]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const margin = indentOf(yaml[1] ?? '');
  let value: string[] = [];
  for (const line of yaml.slice(1)) {
    const [, key, inline] = (indentOf(line) === margin && /^(\w+):(?: +(.*))?$/.exec(line.trim())) || [];
    if (!key) value.push(line);
    else {
      value = inline && !/^[|>][+-]?$/.test(inline) ? [inline] : [];
      fields.set(key, value);
    }
  }
  return fields;
}
