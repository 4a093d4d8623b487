import type { TestCounts } from '../../model/check.ts';
import { outline } from '../lines.ts';
import { countCases, countsOf, newRun, type TestRun } from '../report.ts';
import { countsIn, isFileName, noteCrashedFile, readTotals } from './node-test.ts';
import { failureAt, field, type Point, readPoint } from './tap-point.ts';

const VERSION = /^TAP version \d+$/;
const PLAN = /^1\.\.(\d{1,9})(?: *#.*)?$/;
const OPENING = /^(?:TAP version \d+$|1\.\.\d{1,9}(?: *#.*)?$|(?:not )?ok(?:$| (?! \t))|# Subtest: .)/;

interface Document {
  start: number;
  end: number;
  hasVersion: boolean;
  points: { point: Point; path: string[]; section?: string }[];
  /** How many points are at the top level, which is what the plan counts. */
  seen: number;
  planned?: number;
  totals?: Map<string, number>;
  bailedOut?: string;
}

/** The Test Anything Protocol: node:test up to Node 22, tape, node-tap, bats, Perl and shell suites. */
export function readTap(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  for (let index = 0; index < lines.length; index++) {
    if (!OPENING.test(lines[index] as string)) continue;
    const document = readDocument(lines, index);
    index = document.end;
    // A stray "ok" is no test run.
    if (document.hasVersion || document.planned !== undefined) runs.push(toRun(lines, document));
  }
  return runs;
}

function readDocument(lines: string[], start: number): Document {
  const hasVersion = VERSION.test(lines[start] as string);
  const document: Document = { start, end: start, hasVersion, points: [], seen: 0 };
  const place = outline();
  const totalsAt = hasVersion ? findTotals(lines, start) : -1;
  let section: string | undefined;
  for (let index = hasVersion ? start + 1 : start; index < lines.length; index++) {
    const line = lines[index] as string;
    if (index === totalsAt) return { ...document, totals: readTotals(lines, index), end: index };
    const point = readPoint(lines, index);
    const plan = PLAN.exec(line);
    // Where the runner ends with totals, any earlier ending was printed by a test.
    const mayEnd = totalsAt < 0;
    if (mayEnd && (VERSION.test(line) || (plan && document.planned !== undefined))) break;
    if (mayEnd && plan && !hasVersion && opensAnother(lines, index, document)) break;
    if (mayEnd && document.seen >= (document.planned ?? Infinity) && !point && !/^(?:$| |#|Bail out!)/.test(line))
      break;
    if (point) {
      document.points.push({ point, path: place(point.indent, point.name), section });
      if (point.indent === 0) document.seen++;
      document.end = index = point.end;
    } else if (plan) {
      document.planned = Number(plan[1]);
      document.end = index;
      if (mayEnd && (document.seen > 0 || document.planned === 0)) break;
    } else if (mayEnd && line.startsWith('Bail out!')) {
      return { ...document, bailedOut: line, end: index };
    } else {
      const [, margin = '', subtest, comment] = /^( *)# (?:Subtest: (.*)|(.*))$/.exec(line) ?? [];
      if (subtest) place(margin.length, subtest.replace(/\\([#\\])/g, '$1'));
      else section = comment ?? section;
      if (subtest) document.end = index;
    }
  }
  return document;
}

/** A plan with its first test under it does not close the "ok"s that a set-up script printed before. */
function opensAnother(lines: string[], plan: number, { seen }: Document): boolean {
  return seen > 0 && lines[plan] !== `1..${seen}` && /^(?:not )?ok 1\b/.test(lines[plan + 1] ?? '');
}

function findTotals(lines: string[], start: number): number {
  for (let index = start + 1; index < lines.length && !VERSION.test(lines[index] as string); index++) {
    if (/^# tests +\d+$/.test(lines[index] as string) && readTotals(lines, index).has('pass')) return index;
  }
  return -1;
}

function toRun(lines: string[], document: Document): TestRun {
  const { points, totals } = document;
  const isNode = totals?.has('duration_ms') || points.some(({ point }) => point.fields.has('duration_ms'));
  const run = { ...newRun(isNode ? 'node:test' : 'TAP', document.start), end: document.end };
  // Tape prints its plan and totals last. A run that was cut short must name its tests as a whole one does.
  const isTape = !isNode && (totals || (document.hasVersion && document.planned === undefined));
  const crashed: Point[] = [];
  for (const [position, { point, path, section }] of points.entries()) {
    const isParent = (points[position - 1]?.point.indent ?? 0) > point.indent;
    // Tape's points are assertions, named "should be equal"; the comment above them names the test.
    const name = (isTape && section ? [section, ...path] : path).join(' > ');
    const wholeFile = !isParent && point.indent === 0 && (isNode ? isFileName(name) : point.fields.has('exitCode'));
    const isGroup = isNode ? field(point, 'type') === 'suite' : isParent;
    if (point.status === 'failed' && wholeFile) {
      crashed.push(point);
      continue;
    }
    if (!isGroup) run.cases.push({ name, status: point.status, ...(wholeFile && { wholeFile }) });
    if (point.status !== 'failed') continue;
    const failedBelow = isNode ? field(point, 'failureType') === 'subtestsFailed' : isParent && run.failures.length > 0;
    if (!failedBelow) run.failures.push(failureAt(lines, point, name));
    if (!failedBelow && isGroup) run.partial = true;
  }

  const listed = countCases(run.cases);
  const counts = totals ? countsIn(totals) : { ...listed, failed: listed.failed + crashed.length };
  Object.assign(run, totals && !isNode ? tapeCounts(totals, listed) : counts);
  for (const { name, index } of crashed) {
    // node:test passes on what the file printed as comments, and node-tap as it is.
    const printed = lines.slice(Math.max(0, index - 40), index - 1).filter((line) => line.startsWith('# ') === isNode);
    noteCrashedFile(run, name, isNode ? printed.map((line) => line.slice(2)) : printed);
  }
  return { ...run, unfinished: whyUnfinished(document, run.runner) };
}

/** Tape counts a skipped assertion as a pass too, in some versions. */
function tapeCounts(totals: Map<string, number>, listed: TestCounts): TestCounts {
  const { passed, failed, skipped } = countsIn(totals);
  const most = countsOf(totals.get('tests') ?? 0, failed, Math.max(skipped, listed.skipped));
  return { ...most, passed: Math.min(passed, most.passed) };
}

function whyUnfinished({ planned, seen, totals, bailedOut }: Document, runner: string): string | undefined {
  if (bailedOut) return `the tests gave up: ${bailedOut}`;
  if (planned === undefined) return `${runner} output began, and has no plan or summary`;
  if (seen < planned && !totals) return `${planned} tests were planned, and ${seen} reported`;
  return undefined;
}
