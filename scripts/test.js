import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { projectRoot } from '../test/support/tools.js';

const reports = mkdtempSync(join(tmpdir(), 'donewhen-reports-'));

/** Each step gives its counts. All of them run, so that one failure does not hide the next. */
const STEPS = {
  Lint: () => check('npm', ['run', '--silent', 'lint']),
  Types: () => check('npm', ['run', '--silent', 'types']),
  'Dead code': () => check('knip', ['--no-progress']),
  Build: () => check('npm', ['run', '--silent', 'build']),
  'Install the tools': () => check(process.execPath, ['scripts/install-tools.js']),
  'Core and command line': runVitest,
  Editor: onLinux(runPlaywright),
};

const results = [];
for (const [name, perform] of Object.entries(STEPS)) {
  console.log(`\n== ${name}`);
  const began = performance.now();
  const counts = await perform();
  results.push({ name, ...counts, seconds: (performance.now() - began) / 1000 });
}
rmSync(reports, { recursive: true, force: true });

const total = (count) => results.reduce((sum, result) => sum + (result[count] ?? 0), 0);
console.log();
for (const { name, failed, seconds } of results) {
  console.log(`${failed ? 'FAILED' : 'ok    '}  ${name.padEnd(32)}${seconds.toFixed(1).padStart(7)} s`);
}
console.log(
  `\n${total('passed')} passed, ${total('failed')} failed${total('skipped') ? `, ${total('skipped')} skipped` : ''}`,
);
const skippedUnallowed = process.env.DONEWHEN_NO_SKIP && total('skipped') > 0;
process.exitCode = total('failed') > 0 || skippedUnallowed ? 1 : 0;

/** A step that is no test adds nothing to the passes, and counts as one failure if it fails. */
async function check(program, args, env) {
  const options = { cwd: projectRoot, env, preferLocal: true, stdio: 'inherit', reject: false };
  const result = await execa(program, args, options);
  if (result.failed && result.exitCode === undefined) console.error(result.shortMessage);
  return { failed: result.failed ? 1 : 0 };
}

/** The editor tests drive code-server, on a build of Node for Linux. */
function onLinux(step) {
  if (process.platform === 'linux') return step;
  return () => {
    console.warn('Skipped: the editor tests need Linux.');
    return { skipped: 1 };
  };
}

async function runVitest() {
  const file = join(reports, 'vitest.json');
  const exit = await check('vitest', ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${file}`]);
  return countsIn(file, exit, (report) => ({
    passed: report.numPassedTests,
    failed: report.numFailedTests,
    skipped: report.numPendingTests + report.numTodoTests,
  }));
}

async function runPlaywright() {
  const file = join(reports, 'playwright.json');
  const args = ['run', '--silent', 'test:editor', '--', '--reporter=list,json'];
  const exit = await check('npm', args, { PLAYWRIGHT_JSON_OUTPUT_FILE: file });
  return countsIn(file, exit, ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  }));
}

/** A runner that fails with no failing test to show for it, or that leaves no report, still counts as a failure. */
function countsIn(file, exit, count) {
  try {
    const counts = count(JSON.parse(readFileSync(file, 'utf8')));
    return { ...counts, failed: Math.max(counts.failed, exit.failed) };
  } catch (error) {
    console.error(`The runner's report cannot be read: ${error.message}`);
    return { failed: 1 };
  }
}
