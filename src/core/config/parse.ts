import { advise } from './advice/advise.ts';
import { loopNameMistake } from './files.ts';
import { MOST_PROBLEMS, type Problem, type Remark } from './problem.ts';
import { type Loop, loopSchema } from './schema.ts';
import { explainIssues } from './source/issues.ts';
import { lineAround } from './source/locate.ts';
import { readNamedFiles } from './source/named-files.ts';
import { blameOddSpaces, readSource, readValue } from './source/syntax.ts';
import { MOST_KB } from './text-file.ts';

export interface LoopOrigin {
  name: string;
  file: string | null;
  /** The workspace folder. Without it the disk is left alone: a `goalFile` is not read, and advice knows no project. */
  folder?: string | undefined;
}

export interface ParsedLoop {
  /** `null` if any problem is an error. */
  loop: Loop | null;
  problems: Problem[];
}

export function parseLoop(saved: string, { name, file, folder }: LoopOrigin): ParsedLoop {
  // YAML counts a lone CR as a line break, and its parser does not. Every offset stays as it is.
  const text = saved.replace(/\r(?!\n)/g, '\n');
  const refused = (remarks: Remark[]) => ({
    loop: null,
    problems: place(text, blameOddSpaces(text, remarks), 'error'),
  });
  const refusedWhole = (message: string) => refused([{ ...lineAround(text, 0), message }]);

  const badName = file === null ? undefined : loopNameMistake(name);
  if (badName) return refusedWhole(`${badName} Rename the file.`);
  if (text.length > MOST_KB * 1024) return refusedWhole(`A loop file has at most ${MOST_KB} KB.`);

  const source = readSource(text);
  const read = readValue(source);
  if ('remarks' in read) return refused(read.remarks);
  const value = read.value ?? {};
  const { data, error } = loopSchema.safeParse(value);
  if (error) return refused(explainIssues(source, value, error.issues));

  const { goal, remarks } = folder ? readNamedFiles(source, data, folder) : { goal: data.goal, remarks: [] };
  if (remarks.length > 0) return refused(remarks);
  const loop = { ...data, name, file, goal };
  return { loop, problems: place(text, advise(source, loop, folder), 'advice') };
}

function place(text: string, remarks: Remark[], severity: Problem['severity']): Problem[] {
  const first = remarks.toSorted((a, b) => a.start - b.start).slice(0, MOST_PROBLEMS);
  return first.map(({ message, start, end, fix }) => {
    const lines = text
      .slice(0, start)
      .replace(/^\uFEFF/, '')
      .split('\n');
    const column = (lines.at(-1)?.length ?? 0) + 1;
    return { message, severity, line: lines.length, column, start, end, ...(fix && { fix }) };
  });
}
