import { relative } from 'node:path';
import { LOOPS_FOLDER, listLoops, loopNameOf, saveLoop, shownPath, whereToGetLoops } from '../../core/config/files.ts';
import { findLoopFile, readLoopFile } from '../../core/config/load.ts';
import { printLoop } from '../../core/config/print.ts';
import { describeProblem, type Problem } from '../../core/config/problem.ts';
import { type Proposal, proposeConditions, starterLoop } from '../../core/config/propose.ts';
import { Mistake } from '../../core/config/values/mistake.ts';
import { oneWordOf } from '../../core/config/values/words.ts';
import { exportLoops } from '../../core/features/exports/export.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { marked, toneOf } from '../../core/present/terminal/style.ts';
import { indent, joinLines, oneLine, plain } from '../../core/present/terminal/text.ts';
import { listRuns } from '../../core/store/history.ts';
import { describeOutcome } from '../chosen-run.ts';
import { print, printExactly, printJson, printLines, printTable, style } from '../output.ts';
import { folder, root } from '../place.ts';

const GOAL_HINT = '# goal: Say what you want done. Without a goal, the agent just makes the conditions hold.';
const WORKTREE_HINT = '# To have the agent work in a copy, and put its result on a branch:\n# worktree: true\n';
const BLANK = `# Nothing here showed how this project is tested. Put the command that must pass after "run:".
done:
  - run:
`;

/** How far back a loop's last run is looked for. */
const RECENT_RUNS = 200;

export function init(name = 'tests'): void {
  const proposals = proposeConditions(folder);
  const isReady = proposals.some(({ recommended }) => recommended);
  const text = [`${GOAL_HINT}\n`, isReady ? printedLoop(name, proposals) : BLANK, WORKTREE_HINT].join('\n');
  const file = saveLoop(folder, name, text);
  const next = `${isReady ? 'Run it' : 'Fill in the command, then run it'} with \`donewhen run ${loopNameOf(file)}\`.`;
  const lines = plain(text).trimEnd().split('\n');
  const shown = lines.map((line) => (/^\s*#/.test(line) ? style.paint('dim', line) : line));
  printLines([`Wrote ${relative(folder, file)}:`, '', ...indent(shown), '', next]);
}

/** The recommended conditions, and under them the others as comments that need only be uncommented. */
function printedLoop(name: string, proposals: Proposal[]): string {
  const print = (wanted: boolean) => {
    const conditions = proposals.filter(({ recommended }) => recommended === wanted).map(({ condition }) => condition);
    return printLoop(starterLoop(name, conditions));
  };
  const otherItems = print(false).match(/(?<=^ {2}).*/gm) ?? [];
  const comments = joinLines(otherItems.map((line) => `  # ${line}`));
  return print(true).replace(/^(?=caps:)/m, () => `${comments}\n`);
}

export function list({ json }: { json?: boolean }): void {
  const loops = listLoops(folder);
  if (json) printJson(loops);
  else if (loops.length === 0) printLines([oneLine(`No loops here. ${whereToGetLoops(folder)}`)]);
  else {
    const runs = listRuns(root, { folder, limit: RECENT_RUNS });
    const rows = loops.map(({ name, file, personal }) => {
      const last = runs.find(({ loopFile }) => loopFile === file);
      const outcome = last ? style.paint(toneOf(last.outcome), describeOutcome(last)) : '-';
      return [oneLine(name), oneLine(personal ? `${file} (personal)` : relative(folder, file)), outcome];
    });
    printTable(['Loop', 'File', 'Last run'], rows);
  }
}

export async function validate(names: string[], { json }: { json?: boolean }): Promise<void> {
  const files = names.length > 0 ? names.map((name) => findLoopFile(folder, name)) : allLoopFiles();
  const results = await Promise.all(
    files.map(async (file) => ({
      file: shownPath(folder, file),
      problems: (await readLoopFile(folder, file)).problems,
    })),
  );
  const problems = results.flatMap(({ file, problems }) => problems.map((problem) => ({ file, ...problem })));
  const errors = problems.filter(({ severity }) => severity === 'error');

  if (!json) printLines(results.flatMap(({ file, problems }) => problemLines(file, problems)));
  else if (errors.length === 0) printJson(problems);
  if (errors.length === 0) return;
  throw new Refusal('bad-loop', errors.map((error) => describeProblem(error.file, error)).join('\n'));
}

function allLoopFiles(): string[] {
  const loops = listLoops(folder);
  if (loops.length > 0) return loops.map(({ file }) => file);
  throw new Refusal('no-loop', `There is no loop file in ${LOOPS_FOLDER}/. ${whereToGetLoops(folder)}`);
}

/** The errors themselves follow, on stderr. */
function problemLines(file: string, problems: Problem[]): string[] {
  if (problems.some(({ severity }) => severity === 'error')) return marked(style, 'red', '✗', file);
  const advice = problems.flatMap((problem) => [
    ...marked(style, 'yellow', '!', describeProblem(file, problem)),
    ...(problem.fix ? indent([`Fix: ${oneLine(problem.fix.title)}`], 4) : []),
  ]);
  return [...marked(style, 'green', '✓', file), ...indent(advice)];
}

export async function exportTo(typed: string, names: string[], { verify = false }): Promise<void> {
  const format = oneWordOf(['goal', 'checker', 'github'])(typed);
  if (format instanceof Mistake) throw new Refusal('usage', `The format ${format.message}`);
  const text = await exportLoops(folder, format, names, verify);
  if (process.stdout.isTTY) print(plain(text));
  else printExactly(text);
}
