import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { ConditionOf } from '../../config/schema.ts';
import { plural } from '../../model/format.ts';
import { readJsonText } from '../../readers/json.ts';
import { asksOfBody, judgeBody, MOST_BODY_BYTES, TOO_LARGE } from './body.ts';
import type { Context, Evaluation } from './kind.ts';

/** Its score climbs as the file comes to exist, to have content, to parse, and to meet each option. */
export async function evaluateFile({ path, body }: ConditionOf<'file'>, context: Context): Promise<Evaluation> {
  const fails = (summary: string, score: number): Evaluation => ({ status: 'fails', summary, score });
  const isJson = /\.json$/i.test(path);
  const file = resolve(context.cwd, path);
  let text: string;
  let size: number;
  try {
    const found = await stat(file);
    size = found.size;
    if (!found.isFile())
      return fails(found.isDirectory() ? 'it is a folder; wants a file' : 'it is not a regular file', -3);
    if (size > MOST_BODY_BYTES) {
      return isJson || asksOfBody(body) ? { status: 'error', summary: TOO_LARGE } : exists(size);
    }
    text = new TextDecoder().decode(await readFile(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR'
      ? fails('it does not exist', -3)
      : fails(`it cannot be read (${code})`, -3);
  }

  if (!text.trim()) return fails('it is empty', -2);
  const parsed = isJson ? readJsonText(text) : undefined;
  if (parsed && 'problem' in parsed) return fails(parsed.problem, -1);
  if (!asksOfBody(body)) return exists(size);
  const judged = await judgeBody(text, body, context);
  return { ...judged, failures: judged.failures?.map((failure) => ({ ...failure, file: path })) };
}

function exists(size: number): Evaluation {
  return { status: 'holds', summary: `exists, with ${plural(size, 'byte')}`, score: 0 };
}
