import type { BodyOptions } from '../../config/schema.ts';
import { clip } from '../../model/format.ts';
import { readJsonText } from '../../readers/json.ts';
import type { Expectation } from './body/expectation.ts';
import { expectValues } from './body/values.ts';
import { bounded } from './bounded.ts';
import type { Context, Evaluation } from './kind.ts';

export const MOST_BODY_BYTES = 64 * 1024 * 1024;
export const TOO_LARGE = 'it is over the limit of 64 MB';

type Where = Pick<Context, 'cwd' | 'timeoutMs'>;

export function asksOfBody(options: BodyOptions): boolean {
  return Object.values(options).some((option) => option !== undefined);
}

/** Judges a file's content, a response's body or a command's stdout. Each option adds up to 1 to the score. */
export async function judgeBody(text: string, options: BodyOptions, where: Where): Promise<Evaluation> {
  const expectations = [...expectOfText(text, options, where), ...(await expectOfJson(text, options, where))];
  const unmet = expectations.filter(({ status }) => status !== 'holds');
  const broken = unmet.find(({ status }) => status === 'error');
  if (broken) return { status: 'error', summary: broken.says };
  const score = expectations.reduce((sum, { status, nearness = 0 }) => sum + (status === 'holds' ? 1 : nearness), 0);
  const summary = (unmet.length > 0 ? unmet : expectations).map(({ says }) => says).join('; ');
  if (unmet.length === 0) return { status: 'holds', summary, score };
  const failures = unmet.flatMap(({ option, says, details = [says] }) =>
    details.map((message) => ({ name: option, message })),
  );
  return { status: 'fails', summary, failures, score };
}

function expectOfText(raw: string, { contains, matches }: BodyOptions, { timeoutMs }: Where): Expectation[] {
  const text = raw.replaceAll('\r\n', '\n');
  const expectations: Expectation[] = [];
  const expect = (option: string, holds: boolean, yes: string, no: string) => {
    const details = [`It ${no}. It is: ${clip(text.trim(), 300) || 'empty'}`];
    expectations.push(holds ? { option, status: 'holds', says: yes } : { option, status: 'fails', says: no, details });
  };
  if (contains !== undefined) {
    const quoted = JSON.stringify(clip(contains, 100));
    expect(
      'contains',
      text.includes(contains.replaceAll('\r\n', '\n')),
      `contains ${quoted}`,
      `does not contain ${quoted}`,
    );
  }
  if (matches !== undefined) {
    const found = bounded('`matches`', () => new RegExp(matches, 'm').test(text), timeoutMs);
    if ('problem' in found) expectations.push({ option: 'matches', status: 'error', says: found.problem });
    else expect('matches', found.value, `matches /${matches}/`, `does not match /${matches}/`);
  }
  return expectations;
}

async function expectOfJson(text: string, options: BodyOptions, where: Where): Promise<Expectation[]> {
  const { schema, at, equals, minItems, having } = options;
  const looksInside = [at, equals, minItems, having].some((option) => option !== undefined);
  if (schema === undefined && !looksInside) return [];
  // `equals: ok` is also met by the bare word, which is not JSON.
  const isAboutText =
    typeof equals === 'string' && [schema, at, minItems, having].every((option) => option === undefined);
  const json = readJsonText(text);
  const parsed = isAboutText && ('problem' in json || text.trim() === equals) ? { value: text.trim() } : json;
  if ('problem' in parsed) return [{ option: 'JSON', status: 'fails', says: parsed.problem }];

  // Valid JSON is a step forward by itself.
  const expectations: Expectation[] = isAboutText ? [] : [{ option: 'JSON', status: 'holds', says: 'is JSON' }];
  if (schema !== undefined) {
    // The validator is slow to load, and few loops have a schema.
    const { expectSchema } = await import('./body/schema.ts');
    expectations.push(await expectSchema(parsed.value, schema, where));
  }
  if (looksInside) expectations.push(...expectValues(parsed.value, options, where.timeoutMs));
  return expectations;
}
