import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { advise } from './advice/advise.ts';
import { loopNameMistake, MOST_KB, readTextFile } from './files.ts';
import { MOST_PROBLEMS, type Problem, type UnplacedProblem } from './problem.ts';
import { type Loop, loopSchema } from './schema.ts';
import { explainIssues } from './source/issues.ts';
import { type LoopSource, lineAround, locateNode, type Path, rangeOfNode } from './source/locate.ts';
import { explainNoBreakSpaces, readSource, readValue } from './source/syntax.ts';
import { code, Mistake } from './values/mistake.ts';

interface LoopOrigin {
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
  const refused = (remarks: UnplacedProblem[]) => ({
    loop: null,
    problems: place(text, explainNoBreakSpaces(text, remarks), 'error'),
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

function place(text: string, remarks: UnplacedProblem[], severity: Problem['severity']): Problem[] {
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

/** Reads the goal from its file, and makes sure that the checker's file is there too. */
function readNamedFiles(
  source: LoopSource,
  loop: Loop,
  folder: string,
): { goal: string | null; remarks: UnplacedProblem[] } {
  const remarks: UnplacedProblem[] = [];
  const read = (file: string, path: Path) => {
    const text = readTextFile(resolve(folder, file));
    if (typeof text === 'string' && text.trim()) return text.replaceAll('\r\n', '\n').trim();
    const why = text instanceof Mistake ? text.message : 'is empty.';
    const hint = existsSync(resolve(folder, file)) ? '' : ' The path is relative to the workspace folder.';
    const message = `${code(file)} ${why}${hint}`;
    remarks.push({ ...rangeOfNode(source, locateNode(source, path).value), message });
    return null;
  };
  if (loop.checker !== 'off' && loop.checker?.agentFile) read(loop.checker.agentFile, ['checker', 'agentFile']);
  return { goal: loop.goalFile ? read(loop.goalFile, ['goalFile']) : loop.goal, remarks };
}
