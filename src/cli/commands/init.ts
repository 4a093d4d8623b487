import { relative } from 'node:path';
import { loopNameOf } from '../../core/config/files.ts';
import { printLoop } from '../../core/config/print.ts';
import { type Proposal, proposeConditions, starterLoop } from '../../core/config/propose.ts';
import { saveLoop } from '../../core/config/save.ts';
import { indent, joinLines, plain } from '../../core/present/terminal/text.ts';
import { detectSetup } from '../../core/project/detect.ts';
import { printLines, style } from '../output.ts';
import { folder } from '../place.ts';

const GOAL_HINT = '# goal: Say what the maker should do. Without this, it is to make the conditions hold.';
const BLANK = `# Nothing here showed how this project is tested. Put the command that must pass after "run:".
done:
  - run:
`;

export default function init(name = 'tests'): number {
  const proposals = proposeConditions(folder);
  const isReady = proposals.some(({ recommended }) => recommended);
  const text = [`${GOAL_HINT}\n`, isReady ? printedLoop(name, proposals) : BLANK, ...worktreeHint()].join('\n');
  const file = saveLoop(folder, name, text);
  const next = `${isReady ? 'Run it' : 'Fill in the command, then run it'} with \`donewhen run ${loopNameOf(file)}\`.`;
  const lines = plain(text).trimEnd().split('\n');
  const shown = lines.map((line) => (/^\s*#/.test(line) ? style.paint('dim', line) : line));
  printLines([`Wrote ${relative(folder, file)}:`, '', ...indent(shown), '', next]);
  return 0;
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

function worktreeHint(): string[] {
  const setup = detectSetup(folder);
  const lines = ['# To leave this folder free while it runs:', '# worktree: true', `# setup: ${setup}`];
  return setup === null ? [] : [joinLines(lines)];
}
