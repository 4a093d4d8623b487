import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isScalar, visit } from 'yaml';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { detectCommands } from '../../project/detect.ts';
import { scriptsOf } from '../../project/ecosystems/node.ts';
import { MOST_PROBLEMS, type UnplacedProblem } from '../problem.ts';
import type { Loop } from '../schema.ts';
import { addCondition, addKey, removeItem } from '../source/edits.ts';
import { type LoopSource, lineAround, quoted, rangeOfNode, yamlText } from '../source/locate.ts';
import { adviseOnCondition } from './conditions.ts';
import { type AdviceContext, problemAt, testCommand } from './subject.ts';

/** What would make a valid loop prove less, or cost more, than its author thinks. */
export function advise(source: LoopSource, loop: Loop, folder: string | undefined): UnplacedProblem[] {
  const subject: AdviceContext = {
    source,
    loop,
    commands: () => (folder ? detectCommands(folder) : {}),
    scripts: () => (folder ? scriptsOf(folder) : new Map()),
    isMissing: (...path) => folder !== undefined && !existsSync(resolve(folder, ...path)),
  };
  const onConditions = loop.done.map((condition, index) => adviseOnCondition(subject, condition, index));
  const onLoop = [judgeAlone, repeatedCondition, everythingEditable, scheduleWithoutBudget];
  return [...onConditions, ...onLoop.map((rule) => rule(subject)), ...cutByComment(source)].filter(
    (remark) => !!remark,
  );
}

function judgeAlone(subject: AdviceContext): UnplacedProblem | undefined {
  const { source, loop } = subject;
  const index = loop.done.findIndex(({ kind }) => kind === 'judge');
  if (index === -1 || loop.done.some((condition) => 'command' in condition)) return undefined;
  const command = testCommand(subject);
  const fix = addCondition(source, `Add ${command} beside it`, `run: ${yamlText(command)}`);
  const why = "With no command in the loop, done rests on a model's opinion, and every check costs money.";
  return problemAt(source, ['done', index, 'judge'], why, fix);
}

function repeatedCondition({ source, loop }: AdviceContext): UnplacedProblem | undefined {
  const meanings = loop.done.map(({ name, ...meaning }) => JSON.stringify(meaning));
  const index = meanings.findIndex((meaning, at) => meanings.indexOf(meaning) < at);
  if (index === -1) return undefined;
  const fix = removeItem(source, 'done', index, 'Remove it');
  return problemAt(source, ['done', index], 'This repeats an earlier condition.', fix);
}

function everythingEditable({ source, loop }: AdviceContext): UnplacedProblem | undefined {
  const index = loop.editable.findIndex((glob) => /^(?:\.\/?)?(?:\*\*(?:\/\*{1,2})?)?$/.test(glob));
  if (index === -1) return undefined;
  const why = 'With every file editable, deleting a failing test counts as fixing it.';
  return problemAt(source, ['editable', index], why, removeItem(source, 'editable', index, 'Remove it'));
}

function scheduleWithoutBudget({ source, loop }: AdviceContext): UnplacedProblem | undefined {
  if (!loop.schedule || loop.schedule.dailyCostUsd !== undefined) return undefined;
  const entry = `dailyCost: ${loop.caps.costUsd ?? DEFAULT_CAPS.costUsd}`;
  const why = 'This schedule does not say what it may spend in a day.';
  return problemAt(source, ['schedule', 'cron'], why, addKey(source, ['schedule'], `Add ${entry}`, entry));
}

/** In `goal: Fix bug #12`, the goal is "Fix bug". */
function cutByComment(source: LoopSource): UnplacedProblem[] {
  const remarks: UnplacedProblem[] = [];
  visit(source.document, (_, node) => {
    if (remarks.length >= MOST_PROBLEMS || !isScalar(node) || node.type !== 'PLAIN' || typeof node.value !== 'string')
      return;
    const { start, end } = rangeOfNode(source, node);
    if (!/^ #[^\s#]/.test(source.text.slice(end, end + 3))) return;
    const whole = source.text.slice(start, lineAround(source.text, end).end).trimEnd();
    const span = { start, end: start + whole.length };
    const message = 'YAML reads everything from ` #` as a comment. If it is part of the value, put it in quotes.';
    remarks.push({ ...span, message, fix: { ...span, title: 'Put it in quotes', text: quoted(whole) } });
  });
  return remarks;
}
