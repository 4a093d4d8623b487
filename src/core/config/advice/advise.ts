import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isScalar, visit } from 'yaml';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { detectCommands } from '../../project/detect.ts';
import { scriptsOf } from '../../project/ecosystems/node.ts';
import { MOST_PROBLEMS, type Remark } from '../problem.ts';
import type { Loop } from '../schema.ts';
import { addCondition, addKey, removeItem } from '../source/edits.ts';
import { lineAround, quoted, type Source, spanOf, yamlText } from '../source/locate.ts';
import { adviseOnCondition } from './conditions.ts';
import { remarkOn, type Subject, testCommand } from './subject.ts';

/** What would make a valid loop prove less, or cost more, than its author thinks. */
export function advise(source: Source, loop: Loop, folder: string | undefined): Remark[] {
  const subject: Subject = {
    source,
    loop,
    commands: () => (folder ? detectCommands(folder) : {}),
    scripts: () => (folder ? scriptsOf(folder) : new Map()),
    isMissing: (...path) => folder !== undefined && !existsSync(resolve(folder, ...path)),
  };
  const onConditions = loop.done.map((condition, index) => adviseOnCondition(subject, condition, index));
  const onLoop = [judgeAlone, repeatedCondition, everythingEditable, worktreeWithoutSetup, scheduleWithoutBudget];
  return [...onConditions, ...onLoop.map((rule) => rule(subject)), ...cutByComment(source)].filter(
    (remark) => !!remark,
  );
}

function judgeAlone(subject: Subject): Remark | undefined {
  const { source, loop } = subject;
  const index = loop.done.findIndex(({ kind }) => kind === 'judge');
  if (index === -1 || loop.done.some((condition) => 'command' in condition)) return undefined;
  const command = testCommand(subject);
  const fix = addCondition(source, `Add ${command} beside it`, `run: ${yamlText(command)}`);
  const why = "With no command in the loop, done rests on a model's opinion, and every check costs money.";
  return remarkOn(source, ['done', index, 'judge'], why, fix);
}

function repeatedCondition({ source, loop }: Subject): Remark | undefined {
  const meanings = loop.done.map(({ name, ...meaning }) => JSON.stringify(meaning));
  const index = meanings.findIndex((meaning, at) => meanings.indexOf(meaning) < at);
  if (index === -1) return undefined;
  const fix = removeItem(source, 'done', index, 'Remove it');
  return remarkOn(source, ['done', index], 'This repeats an earlier condition.', fix);
}

function everythingEditable({ source, loop }: Subject): Remark | undefined {
  const index = loop.editable.findIndex((glob) => /^(?:\.\/?)?(?:\*\*(?:\/\*{1,2})?)?$/.test(glob));
  if (index === -1) return undefined;
  const why = 'With every file editable, deleting a failing test counts as fixing it.';
  return remarkOn(source, ['editable', index], why, removeItem(source, 'editable', index, 'Remove it'));
}

function worktreeWithoutSetup({ source, loop, commands }: Subject): Remark | undefined {
  const setup = loop.worktree && !loop.setup && commands().setup;
  if (!setup) return undefined;
  const fix = addKey(source, [], `Add setup: ${setup}`, `setup: ${yamlText(setup)}`);
  return remarkOn(source, ['worktree'], 'A new worktree has no dependencies installed.', fix);
}

function scheduleWithoutBudget({ source, loop }: Subject): Remark | undefined {
  if (!loop.schedule || loop.schedule.dailyCostUsd !== undefined) return undefined;
  const entry = `dailyCost: ${loop.caps.costUsd ?? DEFAULT_CAPS.costUsd}`;
  const why = 'This schedule does not say what it may spend in a day.';
  return remarkOn(source, ['schedule', 'cron'], why, addKey(source, ['schedule'], `Add ${entry}`, entry));
}

/** In `goal: Fix bug #12`, the goal is "Fix bug". */
function cutByComment(source: Source): Remark[] {
  if (!/ #[^\s#]/.test(source.text)) return [];
  const remarks: Remark[] = [];
  visit(source.document, (_, node) => {
    if (remarks.length >= MOST_PROBLEMS || !isScalar(node) || node.type !== 'PLAIN' || typeof node.value !== 'string')
      return;
    const { start, end } = spanOf(source, node);
    if (!/^ #[^\s#]/.test(source.text.slice(end, end + 3))) return;
    const whole = source.text.slice(start, lineAround(source.text, end).end).trimEnd();
    const span = { start, end: start + whole.length };
    const message = 'YAML reads everything from ` #` as a comment. If it is part of the value, put it in quotes.';
    remarks.push({ ...span, message, fix: { ...span, title: 'Put it in quotes', text: quoted(whole) } });
  });
  return remarks;
}
