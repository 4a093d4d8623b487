import { LOOPS_FOLDER, listLoops, shownPath, whereToGetLoops } from '../../core/config/files.ts';
import { findLoopFile, readLoopFile } from '../../core/config/load.ts';
import { describeProblem, type Problem } from '../../core/config/problem.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { marked } from '../../core/present/terminal/style.ts';
import { indent, oneLine } from '../../core/present/terminal/text.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder } from '../place.ts';

export default async function validate(names: string[], { json }: { json?: boolean }): Promise<number> {
  const files = names.length > 0 ? names.map((name) => findLoopFile(folder, name)) : allLoopFiles();
  const results = await Promise.all(
    files.map(async (file) => ({
      file: shownPath(folder, file),
      problems: (await readLoopFile(folder, file)).problems,
    })),
  );
  const problems = results.flatMap(({ file, problems }) => problems.map((problem) => ({ file, ...problem })));
  const errors = problems.filter(({ severity }) => severity === 'error');

  if (!json) printLines(results.flatMap(({ file, problems }) => fileLines(file, problems)));
  else if (errors.length === 0) printJson(problems);
  if (errors.length === 0) return 0;
  throw new Refusal('bad-loop', errors.map((error) => describeProblem(error.file, error)).join('\n'));
}

function allLoopFiles(): string[] {
  const loops = listLoops(folder);
  if (loops.length > 0) return loops.map(({ file }) => file);
  throw new Refusal('no-loop', `There is no loop file in ${LOOPS_FOLDER}/. ${whereToGetLoops(folder)}`);
}

/** The errors themselves follow, on stderr. */
function fileLines(file: string, problems: Problem[]): string[] {
  if (problems.some(({ severity }) => severity === 'error')) return marked(style, 'red', '✗', file);
  const advice = problems.flatMap((problem) => [
    ...marked(style, 'yellow', '!', describeProblem(file, problem)),
    ...(problem.fix ? indent([`Fix: ${oneLine(problem.fix.title)}`], 4) : []),
  ]);
  return [...marked(style, 'green', '✓', file), ...indent(advice)];
}
