import type { UnplacedProblem } from '../problem.ts';
import { CONDITION_KINDS } from '../schema/conditions.ts';
import type { BodyOptions, Condition } from '../schema.ts';
import { addKey, replaceCondition, replaceValue } from '../source/edits.ts';
import { yamlText } from '../source/locate.ts';
import { nearest } from '../values/nearest.ts';
import { checksNothing, findWeakness, scriptCalledBy } from './commands.ts';
import { isUnprovable } from './mood.ts';
import { type AdviceContext, problemAt, testCommand } from './subject.ts';

const MOST_REPEATS = 20;
const SERVER_SCRIPTS = ['dev', 'start', 'serve'];

/** Asks of one condition whether it can be verified, whether it can fail, and whether it is cheap. */
export function adviseOnCondition(
  subject: AdviceContext,
  condition: Condition,
  index: number,
): UnplacedProblem | undefined {
  const { source } = subject;
  const at = (key: string) => ['done', index, key];
  const change = (key: string, why: string, value: string) =>
    problemAt(source, at(key), why, replaceValue(source, at(key), `Change to ${value}`, value));
  const add = (why: string, title: string, entry: string) =>
    problemAt(source, at(condition.kind), why, addKey(source, ['done', index], title, entry));
  const body: BodyOptions = 'body' in condition ? condition.body : {};

  // A maker may be meant to make a file's folder, but a command has to start before the first turn.
  if ('command' in condition && condition.cwd && subject.isMissing(condition.cwd)) {
    return problemAt(source, at('cwd'), 'There is no such folder. The path is relative to the workspace folder.');
  }
  if (condition.kind === 'checklist' && subject.isMissing(condition.cwd ?? '', condition.path)) {
    return problemAt(source, at('checklist'), 'There is no such file. The path is relative to the workspace folder.');
  }
  if ('command' in condition) {
    const onlyExitCode = condition.kind !== 'number' && Object.keys(body).length === 0;
    const remark = adviseOnCommand(subject, condition, index, onlyExitCode);
    if (remark) return remark;
  }
  if (body.matches !== undefined && /^\^?(?:\.|\[\\s\\S\])\*\$?$/.test(body.matches)) {
    return change('matches', 'This pattern matches anything.', 'the text that proves it');
  }
  if (body.minItems === 0) return change('minItems', 'Every list has at least 0 items.', '1');
  if (body.atLeast === 0 || (condition.kind === 'coverage' && condition.atLeast === 0)) {
    return change('atLeast', 'Anything reaches 0%, so this cannot fail.', '80%');
  }
  if (condition.kind === 'run' && condition.repeat > MOST_REPEATS) {
    return change(
      'repeat',
      `Every passing check runs this ${condition.repeat} times, which the time cap pays for.`,
      '10',
    );
  }
  if (condition.kind === 'file' && Object.keys(body).length === 0) {
    const why = 'This file need only exist, so a stub would pass.';
    return /\.json$/i.test(condition.path)
      ? add(why, 'Say what it must hold with `schema`', 'schema: { type: object, required: [name] }')
      : add(why, 'Say what it must hold with `contains`', 'contains: the text that proves it');
  }
  if (condition.kind === 'http' && !condition.start && /^(?:localhost|127\.|\[::1)/.test(new URL(condition.url).host)) {
    const why = "Nothing starts this server for the check, so it may answer from before the maker's edits.";
    return add(why, 'Add `start`', 'start: npm start');
  }
  if (condition.kind === 'judge' && isUnprovable(condition.statement)) {
    const command = subject.commands().lint ?? testCommand(subject);
    const why = 'This is an opinion, which a model could judge either way. State a fact, or use a command.';
    const fix = replaceCondition(source, index, `Replace with ${command}`, `run: ${yamlText(command)}`);
    return problemAt(source, at('judge'), why, fix);
  }
  return undefined;
}

function adviseOnCommand(
  subject: AdviceContext,
  { kind, command, cwd }: Condition & { command: string },
  index: number,
  onlyExitCode: boolean,
): UnplacedProblem | undefined {
  const { source, loop } = subject;
  const path = ['done', index, kind];
  const change = (why: string, better: string, title = `Change to ${better}`) =>
    problemAt(source, path, why, replaceValue(source, path, title, better));

  const [, key = '', rest = ''] = /^(\w+):(?=\S)(.*)/.exec(command) ?? [];
  if (CONDITION_KINDS.some((each) => each === key)) {
    const fix = replaceCondition(source, index, 'Add the space', `${key}: ${yamlText(rest)}`);
    return problemAt(source, path, 'Without a space after its colon, the key is part of the command.', fix);
  }
  if (/^[“‘].*[”’]$/.test(command))
    return change('Curly quotes are not quotes to YAML or the shell.', command.slice(1, -1));
  if (/^(?:all|the|every|no) [a-z ]+\.?$/i.test(command)) {
    return change('This will be run as a command. A statement goes under `judge`.', testCommand(subject));
  }

  const weakness = findWeakness(command, onlyExitCode);
  if (weakness) return change(weakness.message, weakness.better, weakness.title);
  if (checksNothing(command)) return change('This command checks nothing.', testCommand(subject));

  const [filter] = / ?\| ?(?:tail|head|tee|cat)\b[^|;&]*$/.exec(command.slice(-200)) ?? [];
  if (filter && onlyExitCode && loop.shell && !loop.shell.includes('pipefail')) {
    const why = 'In a shell without pipefail, a pipe exits as its last command does, and so hides a failure.';
    return change(why, command.slice(0, -filter.length), `Remove ${filter.trim()}`);
  }

  const name = scriptCalledBy(command);
  if (!name) return undefined;
  if (SERVER_SCRIPTS.includes(name) && kind === 'run' && onlyExitCode) {
    const entry = `{ http: http://localhost:3000/, start: ${command} }`;
    const fix = { ...replaceCondition(source, index, 'Ask it with an `http` condition', ''), text: entry };
    return problemAt(source, path, 'If this starts a server it never ends, and the check would hang.', fix);
  }
  const scripts = cwd ? new Map<string, string>() : subject.scripts();
  const script = scripts.get(name);
  if (script === undefined && scripts.size > 0) {
    const meant = nearest(name, [...scripts.keys()]);
    const better = meant ? `${command.split(' ')[0]} run ${meant}` : testCommand(subject);
    return change(`package.json has no \`${name}\` script.`, better);
  }
  const inScript = script === undefined ? undefined : findWeakness(script, onlyExitCode);
  return inScript && change(`In the \`${name}\` script, ${inScript.message}`, inScript.better);
}
