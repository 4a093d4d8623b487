import type { Check, ConditionResult, Failure, Finding } from '../../model/check.ts';
import { clip, formatDuration } from '../../model/format.ts';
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

/** Each condition with what it measured and what fails, then what the guard and the checker found. */
export function checkLines(check: Check, style: Style): string[] {
  return [
    ...check.conditions.flatMap((condition) => conditionLines(condition, style)),
    ...check.findings.flatMap((finding) => findingLines(finding, style)),
  ];
}

function conditionLines(condition: ConditionResult, style: Style): string[] {
  const { name, status, summary, failures, failing = failures.length, excerpt, ms } = condition;
  const heading = marked(style, ...MARKS[status], `${clip(oneLine(name), 200)}: ${oneLine(summary)}`);
  if (ms >= 1000) heading.push(`${heading.pop()}  ${style.paint('dim', formatDuration(ms))}`);
  if (status === 'holds') return heading;

  const shown = failures.slice(0, MOST_FAILURES);
  const details = shown.flatMap((failure) => failureLines(failure, style));
  if (shown.length > 0 && failing > shown.length)
    details.push(style.paint('dim', `… and ${failing - shown.length} more`));
  if (shown.length === 0 && excerpt?.trim()) {
    const lines = style.fit(excerpt.trim(), 6).slice(-MOST_EXCERPT_LINES);
    details.push(...lines.map((line) => style.paint('dim', line)));
  }
  return [...heading, ...indent(details, 6)];
}

function failureLines(failure: Failure, style: Style): string[] {
  const name = clip(oneLine(failure.name), 200);
  const place = placeOf(failure);
  const message = style.fit(clip(failure.message.trim(), 1000), 8).filter(Boolean);
  return [
    place && !name.includes(place) ? `${name}  ${style.paint('cyan', place)}` : name,
    ...indent(firstLines(message, 3).map((line) => style.paint('dim', line))),
  ];
}

function findingLines(finding: Finding, style: Style): string[] {
  const place = placeOf(finding);
  const message = place && !finding.message.includes(place) ? `${finding.message} (${place})` : finding.message;
  if (!finding.blocks) {
    const confirms = finding.kind === 'approved' || finding.kind === 'originals-hold';
    return confirms ? marked(style, ...MARKS.holds, message) : marked(style, 'yellow', '!', message);
  }
  const patch = style.fit(finding.patch ?? '', 6).filter((line) => /^(\+|-)/.test(line));
  return [
    ...marked(
      style,
      ...MARKS.fails,
      `${finding.kind === 'veto' ? 'The checker objects:' : 'Not accepted:'} ${message}`,
    ),
    ...indent(
      firstLines(patch, MOST_EXCERPT_LINES).map((line) => paintPatchLine(line, style)),
      6,
    ),
  ];
}

function placeOf({ file, line }: { file?: string; line?: number }): string {
  return file ? oneLine(line ? `${file}:${line}` : file) : '';
}
