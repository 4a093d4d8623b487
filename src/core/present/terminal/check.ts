import {
  type Check,
  type ConditionResult,
  confirmsPass,
  describeEvidence,
  describePlace,
  type Finding,
  type Requirement,
} from '../../model/check.ts';
import { type FailureGroup, groupFailures } from '../../model/failures.ts';
import { clip, formatDuration, listSome } from '../../model/format.ts';
import { paintPatchLine } from './changes.ts';
import { marked, type Style, type Tone } from './style.ts';
import { firstLines, indent, oneLine } from './text.ts';

const MARKS: Record<ConditionResult['status'], [Tone, string]> = {
  holds: ['green', '✓'],
  fails: ['red', '✗'],
  deferred: ['dim', '-'],
  error: ['red', '!'],
};

const MOST_FAILURES = 5;
const MOST_EXCERPT_LINES = 12;

/** The goal's requirements, each condition with what it measured and what fails, then what the guard and the checker found. */
export function checkLines(check: Check, style: Style): string[] {
  return [
    ...(check.requirements ?? []).flatMap((requirement) => requirementLines(requirement, style)),
    ...check.conditions.flatMap((condition) => conditionLines(condition, style)),
    // The condition's own line has already said why exit 0 was not enough.
    ...check.findings.filter(({ kind }) => kind !== 'tests-not-run').flatMap((finding) => findingLines(finding, style)),
  ];
}

function requirementLines(requirement: Requirement, style: Style): string[] {
  const text = `${oneLine(requirement.text)} (${clip(oneLine(describeEvidence(requirement)), 200)})`;
  return marked(style, ...MARKS[requirement.met ? 'holds' : 'fails'], text);
}

function conditionLines(condition: ConditionResult, style: Style): string[] {
  const { name, status, summary, excerpt, ms } = condition;
  const heading = marked(style, ...MARKS[status], `${clip(oneLine(name), 200)}: ${oneLine(summary)}`);
  if (ms >= 1000) heading.push(`${heading.pop()}  ${style.paint('dim', formatDuration(ms))}`);
  if (status === 'holds') {
    const old = condition.failures
      .filter(({ mark }) => mark === 'old')
      .map((failure) => clip(oneLine(failure.name), 80));
    const listed = old.length > 0 ? style.fit(`Failing since before the work: ${listSome(old, MOST_FAILURES)}`, 6) : [];
    return [
      ...heading,
      ...indent(
        listed.map((line) => style.paint('dim', line)),
        6,
      ),
    ];
  }

  const { groups, more } = groupFailures(condition, MOST_FAILURES);
  const details = groups.flatMap((group) => failureLines(group, style));
  if (more > 0) details.push(style.paint('dim', `… and ${more} more`));
  if (excerpt?.trim()) {
    const lines = bothEnds(style.fit(excerpt.trim(), 6));
    details.push(...lines.map((line) => style.paint('dim', line)));
  }
  return [...heading, ...indent(details, 6)];
}

/** An excerpt starts at the first error, which is most often the cause, and ends with the verdict. */
function bothEnds(lines: string[]): string[] {
  const half = MOST_EXCERPT_LINES / 2;
  return lines.length > MOST_EXCERPT_LINES + 1 ? [...lines.slice(0, half + 1), '…', ...lines.slice(1 - half)] : lines;
}

function failureLines(failure: FailureGroup, style: Style): string[] {
  // A failure that was there at the start is the usual kind, and needs no word.
  const name = clip(oneLine(failure.name), 200) + (failure.mark === 'new' ? ' (new)' : '');
  const place = oneLine(failure.places);
  const message = style.fit(clip(failure.message.trim(), 1000), 8).filter(Boolean);
  return [
    place && !name.includes(place) ? `${name}  ${style.paint('cyan', place)}` : name,
    ...indent(firstLines(message, 3).map((line) => style.paint('dim', line))),
  ];
}

function findingLines(finding: Finding, style: Style): string[] {
  const place = oneLine(describePlace(finding));
  const message = place && !finding.message.includes(place) ? `${finding.message} (${place})` : finding.message;
  if (!finding.blocks) {
    return confirmsPass(finding) ? marked(style, ...MARKS.holds, message) : marked(style, 'yellow', '!', message);
  }
  const patch = style.fit(finding.patch ?? '', 6).filter((line) => /^(\+|-)/.test(line));
  return [
    ...marked(style, ...MARKS.fails, `${leadOf(finding)} ${message}`),
    ...indent(
      firstLines(patch, MOST_EXCERPT_LINES).map((line) => paintPatchLine(line, style)),
      6,
    ),
  ];
}

function leadOf({ kind, expected }: Finding): string {
  if (kind === 'veto') return 'The checker objects:';
  return expected ? 'For you to accept:' : 'Not accepted:';
}
