import { join } from 'node:path';
import { type Check, type ConditionResult, type Finding, isUnmet, located } from '../../model/check.ts';
import { groupFailures } from '../../model/failures.ts';
import { clip } from '../../model/format.ts';

const MOST_FAILURES = 10;

const OLD_MAY_STAY = 'Mend the new failures. The old ones may stay, unless the goal is about them.';

const MARKS = {
  old: ' [old: it failed at the start]',
  new: ' [new: it did not fail at the start]',
  flaky: ' [flaky: it passed when it was run again]',
};

/** The latest check alone: stale failures lead a maker astray. */
export function describeFailures({ conditions, findings, requirements = [] }: Check, runFolder: string): string {
  // How far the checklist is gives the maker of one item nothing to mend.
  const unmet = conditions.filter((each) => isUnmet(each) && !(each.kind === 'checklist' && each.status === 'fails'));
  const missing = requirements.filter(({ met }) => !met).map(({ text }) => `- ${text}`);
  return [
    ...new Set(findings.flatMap((finding) => describeFinding(finding, missing))),
    ...unmet.map((result) => describeResult(result, runFolder)),
  ].join('\n\n');
}

/** What a maker will see failing when it runs a condition that holds, and need not look into. */
export function describeOldFailures({ conditions }: Check): string {
  const lines = conditions
    .filter(({ status }) => status === 'holds')
    .flatMap(({ failures, failing = 0 }) => {
      const named = failures.map(({ name, mark }) => `- ${name}${mark ? MARKS[mark] : ''}`);
      return failing > failures.length ? [...named, `- and ${failing - failures.length} more`] : named;
    });
  return lines.length > 0 ? ['These may stay as they are, unless the goal is about them.', ...lines].join('\n') : '';
}

function describeResult(result: ConditionResult, runFolder: string): string {
  const { name, summary, excerpt, log } = result;
  const { groups, more } = groupFailures(result, MOST_FAILURES);
  return [
    `## ${name}: ${summary}`,
    ...(result.kind === 'unbroken' && groups.some(({ mark }) => mark === 'old') && result.tests?.passed
      ? [OLD_MAY_STAY]
      : []),
    ...groups.map(
      ({ name, places, message, mark }) =>
        `- ${name}${places ? ` (${places})` : ''}${mark ? MARKS[mark] : ''}${message ? `\n${indent(clip(message, 600), 2)}` : ''}`,
    ),
    ...(more > 0 ? [`- and ${more} more`] : []),
    ...(excerpt ? ['', indent(excerpt, 4), ''] : []),
    ...(log ? [`Full output: ${join(runFolder, log)}`] : []),
  ].join('\n');
}

function describeFinding(finding: Finding, missing: string[]): string[] {
  switch (finding.kind) {
    case 'test-change': {
      if (!finding.blocks) return [];
      const choice =
        'Restore the originals and fix the source. If they really must change, leave them as they are and say why on a "BLOCKED:" line: a person will decide.';
      return [
        `## Your changes to the originals were not accepted\n${finding.message}\n${choice}\n\n${indent(finding.patch ?? '', 4)}`,
      ];
    }
    case 'unconfirmed':
      return [
        `## The goal is not confirmed\n${finding.message}\nIf there is work left, do it. If it changes behaviour, add a test that fails without it. If neither is so, change nothing and say why: a person will decide.`,
      ];
    case 'veto':
      if (missing.length > 0)
        return [`## A separate reviewer finds the goal not met\n${located(finding)}\n${missing.join('\n')}`];
      return [
        `## A separate reviewer vetoed the pass\n${located(finding)}\nMend what it objects to. Where that is behaviour, first turn the objection into a test that fails.`,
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
