import { basename, join, resolve } from 'node:path';
import { LOOP_EXTENSION, LOOPS_FOLDER, loopNameOf, shownPath } from '../config/files.ts';
import { type LoopFlags, resolveLoop } from '../config/flags.ts';
import { findLoopFile, loadLoop } from '../config/load.ts';
import { parseLoop } from '../config/parse.ts';
import { describeProblem } from '../config/problem.ts';
import type { Loop } from '../config/schema.ts';
import type { Wiring } from '../engine/start/options.ts';
import type { Against } from '../model/events.ts';
import { describeBase } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import type { RunState } from '../model/state.ts';
import { pathInRoot } from '../process/paths.ts';
import { testCommandsByEcosystem } from '../project/detect.ts';
import { chooseBase, inCheckout, listCommitted, readCommitted } from '../workspace/base-commit.ts';
import { findRoot } from '../workspace/root.ts';
import { startRun } from './start.ts';

export interface VerifyFlags extends Pick<LoopFlags, 'goal' | 'until' | 'testCommand'> {
  base?: string;
}

interface VerifyOptions extends Wiring {
  folder: string;
  /** A loop's name or path. */
  name?: string;
  flags: VerifyFlags;
}

/** Where a loop is read from. */
interface Source {
  root: string;
  folder: string;
  against: Against;
}

/** A run with no maker, which proves the present files against a commit, whoever wrote them. */
export async function verifyChanges({ folder, name, flags, ...wiring }: VerifyOptions): Promise<RunState> {
  const { root } = findRoot(folder);
  const against = await chooseBase(root, flags.base);
  const load = (name: string) => loadLoopAt({ root, folder, against }, name);
  const usesTests = name === undefined && !flags.until?.length;
  const testCommand = flags.testCommand ?? (usesTests ? await testsOfBase({ root, folder, against }) : undefined);
  const { loop } = await resolveLoop(folder, name, { goal: flags.goal, until: flags.until, testCommand }, load);
  const inPlace: Loop = {
    ...loop,
    name: name === undefined ? 'verify' : loop.name,
    // A signal is a maker's word, and there is no maker to give it.
    done: loop.done.filter(({ kind }) => kind !== 'signal'),
    worktree: false,
    land: undefined,
  };
  return startRun({ ...wiring, folder, loop: inPlace, checkOnly: true, against });
}

/** Where there are tests of several kinds, the first that the base has too. A new `package.json` must not outrank them. */
async function testsOfBase({ root, folder, against }: Source): Promise<string | undefined> {
  const now = testCommandsByEcosystem(folder);
  if (now.filter(Boolean).length < 2) return undefined;
  const then = await inCheckout(root, against.commit, (top) =>
    testCommandsByEcosystem(join(top, pathInRoot(root, folder) ?? '')),
  );
  return now.find((command, at) => command && then[at]);
}

/** The changes must not choose what they are measured with, so a loop in the repository is read as the base has it. */
async function loadLoopAt(source: Source, nameOrPath: string): Promise<Loop> {
  const { root, folder } = source;
  const file = (await findCommittedLoop(source, nameOrPath)) ?? findLoopFile(folder, nameOrPath);
  if (!pathInRoot(root, file)) return loadLoop(folder, file);

  const { loop, problems } = parseLoop(await readAt(source, file), { name: loopNameOf(file), file });
  if (!loop) {
    const shown = `${describeBase(source.against)}: ${shownPath(folder, file)}`;
    throw new Refusal('bad-loop', problems.map((problem) => describeProblem(shown, problem)).join('\n'));
  }
  if (!loop.goalFile) return loop;
  const goal = await readAt(source, resolve(folder, loop.goalFile));
  return { ...loop, goal: goal.replaceAll('\r\n', '\n').trim() };
}

/** The changes may have deleted or renamed it. */
async function findCommittedLoop({ root, folder, against }: Source, name: string): Promise<string | undefined> {
  if (basename(name) !== name) return undefined;
  const loops = join(folder, LOOPS_FOLDER);
  const files = await listCommitted(root, against.commit, pathInRoot(root, loops) ?? LOOPS_FOLDER);
  const found = files.find((file) => LOOP_EXTENSION.test(file) && loopNameOf(file) === name);
  return found && join(loops, found);
}

async function readAt({ root, folder, against }: Source, file: string): Promise<string> {
  const path = pathInRoot(root, file);
  const text = path ? await readCommitted(root, against.commit, path) : null;
  if (text !== null) return text;
  const why = `A loop is read from the base, and ${describeBase(against)} has no ${shownPath(folder, file)}.`;
  throw new Refusal('not-in-base', `${why} Name a base that has it with --base, or use --until in place of the loop.`);
}
