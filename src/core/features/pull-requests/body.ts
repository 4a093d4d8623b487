import type { Attempt } from '../../engine/run.ts';
import { type Check, confirmsPass, describeEvidence, type Failure } from '../../model/check.ts';
import { formatSpend, plural } from '../../model/format.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import { lastCheck, type RunState } from '../../model/state.ts';
import { code, list, text } from '../../present/markdown-text.ts';
import { roleByName } from '../../proof/originals/roles.ts';

const [BEGIN, END] = ['<!-- donewhen: proof -->', '<!-- donewhen: end -->'];
const MOST_LISTED = 10;
const LONGEST_TEMPLATE = 20_000;
const TEMPLATE = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;
const SUMMARY_HEADING = /^#+ .*\b(summary|description|what|changes|overview)\b.*\n/im;

/**
 * The description of a pull request: the proof, in the repository's template if it has one. Of a description that exists,
 * only the proof is written anew.
 */
export async function describe(attempt: Attempt, pull: PullRequest, repository: string, existing?: string | null) {
  const proof = `${BEGIN}\n${await proofOf(attempt, pull, repository)}\n${END}`;
  if (existing) {
    const [from, to] = [existing.indexOf(BEGIN), existing.indexOf(END)];
    return from === -1 || to < from ? existing : existing.slice(0, from) + proof + existing.slice(to + END.length);
  }
  const template = await templateOf(attempt);
  if (SUMMARY_HEADING.test(template)) return template.replace(SUMMARY_HEADING, (heading) => `${heading}\n${proof}\n`);
  return `${proof}\n\n${template}`.trimEnd();
}

/** The tests that failed before the work and pass now. */
export function fixedTests(state: RunState, { earlier }: PullRequest): string[] {
  const failing = new Set(testFailures(lastCheck(state)).map(({ name }) => name));
  const before = [...(earlier?.fixed ?? []), ...testFailures(state.firstCheck).map(({ name }) => name)];
  return [...new Set(before)].filter((name) => !failing.has(name));
}

async function proofOf(attempt: Attempt, pull: PullRequest, repository: string): Promise<string> {
  const { loop, record } = attempt.run;
  const { state } = record;
  const check = lastCheck(state);
  // Masking comes first, since escaping would hide a secret from it.
  const [words, name] = [
    (each: string) => text(record.mask(each), 300),
    (each: string) => code(record.mask(each), 150),
  ];
  const marked = (mark: Failure['mark']) =>
    (check?.conditions ?? []).flatMap(({ failures }) => failures.filter((each) => each.mark === mark));
  const items = state.items.filter(({ id, status }) => status === 'accepted' && id === (pull.item ?? id));
  const isLast = state.items.every(({ status }) => status === 'accepted');
  const { issue } = loop;
  const reference =
    issue && `${issue.repository.toLowerCase() === repository.toLowerCase() ? '' : issue.repository}#${issue.number}`;
  const costUsd = state.spend.costUsd === null ? null : state.spend.costUsd + (pull.earlier?.costUsd ?? 0);
  const cost =
    costUsd === null ? 'The cost was not reported' : `Cost so far: ${text(formatSpend({ ...state.spend, costUsd }))}`;

  return [
    reference ? `${isLast ? 'Closes' : 'Part of'} ${reference}.` : words(state.info.goal),
    section(
      'Checklist',
      items.map(({ title }) => words(title)),
    ),
    section(
      'What the goal asks for',
      (check?.requirements ?? []).map((each) => `${words(each.text)} (${words(describeEvidence(each))})`),
    ),
    section(`Proven on ${pull.head.commit.slice(0, 7)}`, [
      ...(check?.conditions ?? [])
        .filter(({ status }) => status === 'holds')
        .map((each) => `${name(each.name)}: ${words(each.summary)}`),
      ...(check?.findings ?? []).filter(confirmsPass).map(({ message }) => words(message)),
    ]),
    section('Failed before, and pass now', fixedTests(state, pull).map(name)),
    section('Existing tests that were changed', (await changedTests(attempt)).map(name)),
    section(
      'Flaked, and passed when run again',
      marked('flaky').map((each) => name(each.name)),
    ),
    section(
      'Failed before, and still fail',
      marked('old').map((each) => name(each.name)),
    ),
    section(
      'Worth a look',
      (check?.findings ?? [])
        .filter((each) => !confirmsPass(each) && each.kind !== 'flaky')
        .map(({ message }) => words(message)),
    ),
    `${cost}. Made by ${name(state.info.maker.name)} and checked by Donewhen, in run ${name(state.info.runId)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function section(title: string, lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${plural(lines.length - MOST_LISTED, 'other')}`] : [];
  return lines.length > 0 ? `**${title}**\n\n${list([...lines.slice(0, MOST_LISTED), ...more])}` : '';
}

function testFailures(check: Check | null): Failure[] {
  return (check?.conditions ?? []).flatMap(({ name, tests, failures }) =>
    tests && !name.startsWith('CI: ') ? failures : [],
  );
}

/** Those that have lost or changed a line. Adding a test to a file changes no expectation. */
async function changedTests({ run, files }: Attempt): Promise<string[]> {
  const from = run.record.state.pullRequests?.at(-1)?.base.tree ?? files.latest.tree;
  const changes = await files.snapshots.summarize(from, files.latest.tree);
  return changes.files.filter((file) => roleByName(file.path) === 'test' && file.removed).map(({ path }) => path);
}

async function templateOf({ files: { snapshots }, baseline }: Attempt): Promise<string> {
  const entry = [...(await snapshots.entries(baseline.tree))].find(([path]) => TEMPLATE.test(path))?.[1];
  const template = entry ? new TextDecoder().decode(await snapshots.read(entry)) : '';
  return template.replaceAll('\r\n', '\n').slice(0, LONGEST_TEMPLATE);
}
