import { describeAgent, type Stint, stintFigures, stintsOf, stintTitle, turnTitle } from '../model/attempts.ts';
import { capUses } from '../model/cap-use.ts';
import type { Changes, FileChange } from '../model/changes.ts';
import {
  type Check,
  type ConditionResult,
  describeEvidence,
  describePlace,
  type Failure,
  type Finding,
  type Requirement,
} from '../model/check.ts';
import { clip, describeBase, formatMinute, formatSpend, listSome, plural } from '../model/format.ts';
import { CHECK_WORDS, openedPullRequests, type PullRequest, summarizePull } from '../model/pull-request.ts';
import { readable } from '../model/readable.ts';
import {
  describeChanges,
  describeJob,
  describeLines,
  describeTurn,
  FINDING_TITLES,
  headline,
  makerTroubles,
  STATUS_WORDS,
  stintStatus,
} from '../model/report.ts';
import { setAsideSpan } from '../model/spans.ts';
import { lastCheck, makersTurns, type RunState, type Turn } from '../model/state.ts';
import { block, code, list, table, text } from './markdown-text.ts';
import { nextSteps } from './next-steps.ts';

export const MOST_PATCH = 100_000;
/** Bytes for one section. Together with the patch they stay under the 1 MiB that GitHub allows a step summary. */
const MOST_SECTION = 100_000;
const MOST_TURNS = 40;
const MOST_MESSAGE = 1500;
const MOST_LISTED = 50;

/** A run's report as GitHub-flavoured Markdown. */
export function renderMarkdown(
  state: RunState,
  { patch, truncated, changes }: { patch?: string; truncated?: boolean; changes?: Changes } = {},
): string {
  const { info, ending } = state;
  const turns = makersTurns(state);
  const { title, sentence } = headline(state);
  const caps = capUses(state);
  const latest = fitting(
    turns
      .slice(-MOST_TURNS)
      .map((turn) => turnText(state, turn))
      .reverse(),
  ).reverse();
  const leftOut = turns.length - latest.length;
  const maker = info.caps.turns === 0 ? 'no maker' : code(describeAgent(info.maker));
  const parts = [
    `# ${text(title)}`,
    text(sentence),
    list([
      `**Goal:** ${text(info.goal)}`,
      `**Run:** ${code(info.runId)} of ${code(info.loop)}, with ${maker}, at ${formatMinute(state.startedAt)}`,
      ...(state.job ? [`**Job:** ${text(describeJob(state) ?? '')}`] : []),
      ...(info.against ? [`**Base:** ${text(describeBase(info.against))}`] : []),
      ...(ending?.landing ? [`**Landing:** ${text(ending.landing.summary)}`] : []),
    ]),
    table([
      caps.map(({ name }) => name),
      caps.map(({ used, cap, remark }) =>
        text(`${used} of ${cap}${remark ? ` (${remark.replace(/^./, (first) => first.toLowerCase())})` : ''}`),
      ),
    ]),
    ...section('The goal', [some(lastCheck(state)?.requirements ?? [], requirementLine)]),
    ...section('What to do next', [list(stepLines(state))]),
    ...section('Conditions', checkParts(lastCheck(state))),
    ...section('Earlier runs', [
      some(
        state.job?.steps ?? [],
        (step) => `**${text(step.title)}.** ${text(step.sentence, 600)} ${text(step.followUp, 2000)}`,
      ),
    ]),
    ...section('Pull requests', openedPullRequests(state).map(pullRequestText)),
    ...section('Checklist', [some(state.items, (item) => `**${item.status}:** ${text(item.title, 300)}`)]),
    ...section('Makers', [some(stintsOf(state), (stint) => stintLine(state, stint))]),
    ...section('What changed', changeParts(state, state.job ? changes : ending?.changes)),
    ...section('Notices', [some(state.notices, (notice) => text(notice, 500))]),
    ...section('What was tried', [
      leftOut > 0 ? `Left out here: the first ${plural(leftOut, 'turn')}.` : '',
      ...latest,
    ]),
    ...section('Diff', patch ? [patchBlock(patch, MOST_PATCH, truncated)] : []),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function section(title: string, parts: string[]): string[] {
  return parts.some(Boolean) ? [`## ${title}`, ...parts] : [];
}

/** As many of the first parts as a section has room for. */
function fitting(parts: string[]): string[] {
  let room = MOST_SECTION;
  return parts.filter((part) => {
    room -= Buffer.byteLength(part);
    return room >= 0;
  });
}

function stepLines(state: RunState): string[] {
  const steps = state.ending ? nextSteps(state, state.ending, 'shell') : [];
  return steps
    .filter(({ command }) => !command.startsWith('donewhen report'))
    .map(({ command, why }) => `${code(command)} to ${why}`);
}

function stintLine(state: RunState, stint: Stint): string {
  const { attempt, turns } = stint;
  const isSetAside = !turns.at(-1)?.takeover && setAsideSpan(state, attempt);
  const diff = isSetAside
    ? ` ${code(`donewhen diff ${state.info.runId} --attempt ${attempt?.number}`)} prints its work.`
    : '';
  return `**${text(stintTitle(stint))}:** ${text(`${stintStatus(state, stint).text} (${stintFigures(stint)}).`)}${diff}`;
}

function checkParts(check: Check | null): string[] {
  if (!check) return [];
  const parts = [
    ...check.conditions.flatMap(conditionParts),
    ...check.findings.flatMap((finding) => [
      findingLine(finding),
      finding.patch ? patchBlock(finding.patch, 20_000) : '',
    ]),
  ];
  const shown = fitting(parts);
  return shown.length < parts.length ? [...shown, 'The rest is left out here.'] : parts;
}

function conditionParts({ name, status, summary, failures, failing, excerpt }: ConditionResult): string[] {
  return [
    `**${STATUS_WORDS[status]}:** ${code(name)}, ${text(summary)}`,
    some(failures, failureLine, failing),
    status !== 'holds' && excerpt ? block(clip(readable(excerpt), MOST_MESSAGE)) : '',
  ];
}

function pullRequestText(pull: PullRequest): string {
  const checks = some(pull.checks, ({ name, status }) => `${code(name)} ${CHECK_WORDS[status]}`);
  return `${code(pull.url ?? '')}: ${summarizePull(pull)}.\n\n${checks}`.trimEnd();
}

function failureLine(failure: Failure): string {
  return `${code(failure.name, 200)}${failure.mark ? ` (${failure.mark})` : ''}${place(failure)}${failure.message ? `: ${text(failure.message, 300)}` : ''}`;
}

function requirementLine(requirement: Requirement): string {
  return `**${text(requirement.text, 300)}**, ${text(describeEvidence(requirement), 300)}`;
}

function findingLine(finding: Finding): string {
  return `**${FINDING_TITLES[finding.kind]}**${place(finding)}: ${text(finding.message, 600)}`;
}

function place(where: Failure | Finding): string {
  return where.file ? ` at ${code(describePlace(where))}` : '';
}

function changeParts({ inherited, theirs, job }: RunState, changes: Changes | undefined): string[] {
  const named = (label: string, paths: string[]) =>
    paths.length
      ? `${label}: ${listSome(
          paths.map((path) => code(path)),
          20,
        )}.`
      : '';
  return [
    ...(changes ? [`${describeChanges(changes)}.`, some(changes.files, fileLine, changes.count)] : []),
    named('Inherited from an unfinished run', job ? [] : inherited),
    named('Saved by a person during the run', theirs),
  ];
}

function fileLine(file: FileChange): string {
  return `${code(file.path)} ${file.status}${file.from ? ` from ${code(file.from)}` : ''}, ${describeLines(file)}`;
}

function turnText(state: RunState, turn: Turn): string {
  const { maker, check } = turn;
  return [
    `### ${turnTitle(turn)}: ${text(describeTurn(state, turn), 200)}`,
    maker?.message.trim() ? `The maker said:\n\n${block(clip(readable(maker.message), MOST_MESSAGE))}` : '',
    list([
      ...makerTroubles(turn)
        .slice(0, 5)
        .map((trouble) => text(trouble, 300)),
      ...(check?.conditions ?? [])
        .slice(0, 10)
        .map(({ name, status, summary }) => `${STATUS_WORDS[status]}: ${code(name, 100)}, ${text(summary, 200)}`),
      ...(check?.findings ?? []).slice(0, 5).map(findingLine),
      ...(maker ? [describeChanges(maker.changes)] : []),
      `Cost: ${turn.spend.costUsd === null ? 'unknown' : text(formatSpend(turn.spend))}`,
    ]),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function patchBlock(patch: string, most: number, truncated = false): string {
  if (patch.length <= most && !truncated) return block(patch, 'diff');
  const shown = patch.slice(0, patch.lastIndexOf('\n', most) + 1);
  return `${block(shown, 'diff')}\n\nThe diff is cut here. \`donewhen diff\` prints all of it.`;
}

/** A list of the first items, which says how many it leaves out. */
function some<T>(items: readonly T[], line: (item: T) => string, total = items.length): string {
  const lines = fitting(items.slice(0, MOST_LISTED).map(line));
  return list(lines.length > 0 && total > lines.length ? [...lines, `and ${total - lines.length} more`] : lines);
}
