import { join } from 'node:path';
import { type Check, type ConditionResult, type Finding, isUnmet, located } from '../../model/check.ts';
import { groupFailures } from '../../model/failures.ts';
import { clip } from '../../model/format.ts';

const MOST_FAILURES = 10;

/** The latest check alone: stale failures lead a maker astray. */
export function describeFailures({ conditions, findings }: Check, runFolder: string): string {
  const unmet = conditions.filter(isUnmet);
  return [
    ...new Set(findings.flatMap(describeFinding)),
    ...unmet.map((result) => describeResult(result, runFolder)),
  ].join('\n\n');
}

function describeResult(result: ConditionResult, runFolder: string): string {
  const { name, summary, excerpt, log } = result;
  const { groups, more } = groupFailures(result, MOST_FAILURES);
  return [
    `## ${name}: ${summary}`,
    ...groups.map(
      ({ name, places, message }) =>
        `- ${name}${places ? ` (${places})` : ''}${message ? `\n${indent(clip(message, 600), 2)}` : ''}`,
    ),
    ...(more > 0 ? [`- and ${more} more`] : []),
    ...(excerpt ? ['', indent(excerpt, 4), ''] : []),
    ...(log ? [`Full output: ${join(runFolder, log)}`] : []),
  ].join('\n');
}

function describeFinding(finding: Finding): string[] {
  switch (finding.kind) {
    case 'test-change': {
      const choice =
        'Restore the originals and fix the source. If they really must change, leave them as they are and say why on a "BLOCKED:" line: a person will decide.';
      return [
        `## Your changes to the originals were not accepted\n${finding.message}\n${choice}\n\n${indent(finding.patch ?? '', 4)}`,
      ];
    }
    case 'veto':
      return [
        `## A separate reviewer vetoed the pass\n${located(finding)}\nTurn this objection into a test that fails, then fix the source.`,
      ];
    case 'special-case':
      return [
        `## The pass was not accepted\n${finding.message}\nMake the source right for every input, with or without a test runner. If it already is, leave it as it is: a person will decide.`,
      ];
    case 'not-installed':
      return [
        `## The dependencies are not installed\n${finding.message}\nIf you are not allowed to, say so on a "BLOCKED:" line.`,
      ];
    case 'tests-not-run':
      return ['Exit 0 was not enough: the tests have to run, and pass.'];
    default:
      return [];
  }
}

function indent(text: string, spaces: number): string {
  return text.trimEnd().replace(/^/gm, ' '.repeat(spaces));
}
