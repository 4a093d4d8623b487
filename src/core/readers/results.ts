import { failureFromStack, toMessage } from './failure.ts';
import { toLines } from './lines.ts';
import { countCases, newRun, sumRuns, type TestReport, type TestRun, total } from './report.ts';
import { isFileName } from './runners/node-test.ts';
import { readTap } from './runners/tap.ts';
import { type Element, parseXml } from './xml.ts';

/** A JUnit XML or TAP file. The problem says whether it is empty, truncated or malformed. */
export function readResults(text: string): TestReport | { problem: string } {
  const content = text.trim();
  if (!content) return { problem: 'it is empty' };
  if (content.startsWith('<')) return readJunit(content);
  const runs = readTap(toLines(content));
  if (runs.length === 0 && /^(?:not )?ok \d/m.test(content)) return { problem: 'it is truncated: the TAP has no plan' };
  if (runs.length === 0) return { problem: 'it is malformed: neither JUnit XML nor TAP, in UTF-8' };
  const report = sumRuns(runs);
  return report.unfinished ? { problem: `it is truncated: ${report.unfinished}` } : report;
}

function readJunit(text: string): TestReport | { problem: string } {
  const root = parseXml(text);
  if ('problem' in root) return root;
  if (!/^testsuites?$/.test(root.name))
    return { problem: `it is malformed: JUnit XML starts with <testsuites>, not <${root.name}>` };
  const run = newRun('JUnit', 0);
  readSuite(root, [], run);
  Object.assign(run, countCases(run.cases));

  const stated = (key: string) => statedCount(root, key);
  if (run.failures.length === 0 && stated('failures') + stated('errors') > 0) {
    run.failures.push({
      name: root.attributes.name ?? root.name,
      message: 'The file counts failures that it does not list.',
    });
    run.partial = true;
  }
  if (total(run) === 0 && run.failures.length === 0 && stated('tests') > 0) {
    return { problem: `it is truncated: it counts ${stated('tests')} tests, and lists none` };
  }
  return sumRuns([run]);
}

function statedCount({ attributes, children }: Element, key: string): number {
  const below = children
    .filter(({ name }) => name === 'testsuite')
    .reduce((sum, suite) => sum + statedCount(suite, key), 0);
  return Math.max(Number(attributes[key]) || 0, below);
}

function readSuite(suite: Element, path: string[], run: TestRun): void {
  for (const child of suite.children) {
    if (child.name === 'testcase') readCase(child, path, run);
    else if (child.name.startsWith('testsuite')) readSuite(child, [...path, child.attributes.name ?? ''], run);
    else if (child.name === 'error' || child.name === 'failure') {
      run.failures.push({
        name: path.join(' > '),
        message: toMessage(toLines(child.attributes.message ?? child.text)),
      });
      run.partial = true;
    }
  }
}

function readCase({ attributes, children }: Element, path: string[], run: TestRun): void {
  const { name: title = '', classname, file, status } = attributes;
  // node:test nests its suites. Its class is "test", or in newer versions the names of those suites joined by dots.
  const isNode = classname === 'test';
  const owners = !classname || isNode || classname === path.join('.') ? path : [classname];
  const name = [...new Set([...owners, title])].filter(Boolean).join(' > ');
  const wholeFile = isNode && path.length === 0 && isFileName(title);
  const isSkipped =
    children.some((child) => child.name === 'skipped') || /^(?:notrun|disabled|skipped)$/.test(status ?? '');
  const fault = children.find((child) => child.name === 'failure' || child.name === 'error');
  if (!fault || (isSkipped && isNode)) {
    run.cases.push({ name, status: isSkipped ? 'skipped' : 'passed', ...(wholeFile && { wholeFile }) });
    return;
  }
  const failure = failureFromStack(name, toLines(fault.text), file);
  const [, source, line] = /^(\S+\.py):(\d+): /m.exec(fault.text) ?? [];
  const message = toMessage(toLines(fault.attributes.message ?? '')) || failure.message;
  run.failures.push({ ...failure, message, ...(source && { file: source, line: Number(line) }) });
  const didNotLoad = wholeFile || message === 'collection failure' || (title === classname && isFileName(title));
  if (didNotLoad) run.partial = true;
  else run.cases.push({ name, status: 'failed' });
}
