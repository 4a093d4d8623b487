import { DEFAULT_CAPS } from '../model/caps.ts';
import { detectCommands } from '../project/detect.ts';
import { namesIn, textOf } from '../store/files.ts';
import { commandCondition, emptyLoop, nameConditions } from './defaults.ts';
import type { UnnamedCondition } from './schema/conditions.ts';
import type { Condition, Loop } from './schema.ts';

export interface Proposal {
  /** `Tests pass`. */
  title: string;
  condition: Condition;
  /** Whether a first loop should have it without being asked. */
  recommended: boolean;
}

const CHECKLIST_NAME = /^(?:prd\.json|(?:todo|tasks|plan|checklist|fix_plan|implementation_plan)\.md)$/i;
const OPEN_ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) \[ \]|"passes"\s*:\s*false/m;

/** The conditions that this project already has the means to check, the most useful first. */
export function proposeConditions(folder: string): Proposal[] {
  const { test, lint, types, format, build, coverage } = detectCommands(folder);
  const checklist = findChecklist(folder);
  const run = (command: string | undefined) => command && commandCondition(command);
  const candidates: [string, UnnamedCondition | '' | undefined, boolean][] = [
    ['Tests pass', run(test), true],
    ['Lint is clean', run(lint), true],
    ['Types are clean', run(types), true],
    ['Formatting is clean', run(format), false],
    ['The build succeeds', run(build), !test],
    [
      'Coverage is at least 80%',
      coverage && { kind: 'coverage', command: coverage, atLeast: 80, metric: 'lines' },
      false,
    ],
    ['Every item of the checklist is done', checklist && { kind: 'checklist', path: checklist }, false],
  ];
  return candidates.flatMap(([title, stated, recommended]) =>
    nameConditions(stated ? [stated] : []).map((condition) => ({ title, condition, recommended })),
  );
}

/** A loop to start from. It states the default caps so that they are seen, unless a checklist is to scale them. */
export function starterLoop(name: string, done: Condition[]): Loop {
  const { turns, costUsd, timeMs, stall } = DEFAULT_CAPS;
  const scales = done.some(({ kind }) => kind === 'checklist');
  return { ...emptyLoop(name), done, caps: scales ? {} : { turns, costUsd, timeMs, stall } };
}

export function findChecklist(folder: string): string | undefined {
  return namesIn(folder).find((name) => CHECKLIST_NAME.test(name) && OPEN_ITEM.test(textOf(folder, name)));
}
