import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { loopNameOf, saveLoop } from '../../core/config/files.ts';
import { applyFlags, type LoopFlags, resolveLoop } from '../../core/config/flags.ts';
import { parseLoop } from '../../core/config/parse.ts';
import { loopKeys, printLoop } from '../../core/config/print.ts';
import type { Loop } from '../../core/config/schema.ts';
import { reportHtml } from '../../core/features/report/export.ts';
import { copySample } from '../../core/features/sample.ts';
import { parseGoalSentence } from '../../core/features/sentences/sentence.ts';
import { startRun } from '../../core/features/start.ts';
import { type VerifyFlags, verifyChanges } from '../../core/features/verify.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { beside } from '../../core/present/terminal/style.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import { runFolder } from '../../core/store/paths.ts';
import { type LiveOptions, showRun } from '../live-run.ts';
import { print, printJson, printLines, style, warn } from '../output.ts';
import { distFolder, folder, mediaFolder, self } from '../place.ts';

type RunOptions = LiveOptions &
  LoopFlags & { worktree?: boolean; land?: Loop['land']; issue?: string; merge?: boolean };

type GoalOptions = LiveOptions & LoopFlags & { save?: string; run?: boolean };

export async function run(name: string | undefined, options: RunOptions): Promise<number> {
  const { goal, issue } =
    options.issue === undefined ? { ...options, issue: undefined } : await readIssue(options.issue);
  const { loop } = await resolveLoop(folder, name, { ...options, goal });
  const { worktree = loop.worktree, land = loop.land, merge = loop.merge } = options;
  if (options.merge && land !== 'pr') throw new Refusal('usage', '--merge is for a pull request. Add --land pr.');
  if (options.branch !== undefined && land !== 'pr' && (land ?? (worktree && 'branch')) !== 'branch')
    throw new Refusal('usage', '--branch is for a result that goes on a branch. Add --land branch or --land pr.');
  const asked = { ...loop, worktree, land, merge, issue };
  return showRun(options, (wiring) => startRun({ folder, loop: asked, ...wiring }));
}

async function readIssue(given: string) {
  return (await import('../../core/features/pull-requests/issues.ts')).goalFromIssue(folder, given);
}

export function verify(name: string | undefined, options: LiveOptions & VerifyFlags): Promise<number> {
  return showRun(options, (wiring) => verifyChanges({ folder, name, flags: options, ...wiring }));
}

/** Only the loop goes to stdout before a run, so that it can be redirected into a file. */
export async function goal(words: string[], options: GoalOptions): Promise<number> {
  const stated = applyFlags(parseGoalSentence(words.join(' '), folder), options);
  const text = printLoop(stated);
  const file = options.save === undefined ? null : saveLoop(folder, options.save, text);
  const loop = file ? { ...stated, name: loopNameOf(file), file } : stated;

  if (!options.json) print(options.run ? `${text}\n` : text);
  else if (!options.run) printJson(loopKeys(loop));
  for (const { message } of parseLoop(text, { ...loop, folder }).problems) warn(`Advice: ${oneLine(message)}`);
  if (file) warn(`Saved as ${relative(folder, file)}`);
  if (!options.run) return 0;

  return showRun(options, (wiring) => startRun({ folder, loop, ...wiring }));
}

export async function sample(options: { agent?: string; into?: string; run: boolean }): Promise<number> {
  const { folder, loop } = await copySample({ mediaFolder, ...options });
  if (!options.run) {
    printLines([folder]);
    return 0;
  }
  if (!options.agent) {
    const label = 'The maker in this sample is a script, not a model. The tests, checks and verdict are real.';
    printLines([...style.fit(label, 0), '']);
  }
  return showRun({}, async (wiring) => {
    const state = await startRun({ folder, loop, ...wiring });
    const { root, runId } = state.info;
    const report = join(runFolder(root, runId), 'report.html');
    writeFileSync(report, await reportHtml(root, runId, distFolder));
    printLines([
      ...beside(style, 'Copy', [folder, style.paint('dim', howToUseTheCopy())]),
      ...beside(style, 'Report', [report]),
    ]);
    return state;
  });
}

/** Someone who came by `npm start` has no `donewhen` on their PATH. */
function howToUseTheCopy(): string {
  const spelled = process.env.npm_lifecycle_event === 'start' ? `, with \`node ${self[1]}\` for \`donewhen\`` : '';
  return `The commands above work there${spelled}.`;
}
