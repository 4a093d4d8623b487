import { toLines } from './lines.ts';
import { type RunReader, sumRuns, type TestReport, type TestRun, withoutLoggedFailures } from './report.ts';
import { readAva } from './runners/ava.ts';
import { readBun } from './runners/bun.ts';
import { readCargo } from './runners/cargo.ts';
import { readCtest } from './runners/ctest.ts';
import { readDeno } from './runners/deno.ts';
import { readDotnet } from './runners/dotnet.ts';
import { readGo } from './runners/go.ts';
import { readGoogleTest } from './runners/googletest.ts';
import { readGotestsum } from './runners/gotestsum.ts';
import { readGradle } from './runners/gradle.ts';
import { hiddenRuns } from './runners/hidden.ts';
import { guessRun } from './runners/home-made.ts';
import { readJasmine } from './runners/jasmine.ts';
import { readJest } from './runners/jest.ts';
import { readMaven } from './runners/maven.ts';
import { readMinitest } from './runners/minitest.ts';
import { readMocha } from './runners/mocha.ts';
import { readNextest } from './runners/nextest.ts';
import { readNodeSpec } from './runners/node-spec.ts';
import { readPhpunit } from './runners/phpunit.ts';
import { readPlaywright } from './runners/playwright.ts';
import { readProve } from './runners/prove.ts';
import { readPytest } from './runners/pytest.ts';
import { readRspec } from './runners/rspec.ts';
import { readTap } from './runners/tap.ts';
import { readUnittest } from './runners/unittest.ts';
import { readUvu } from './runners/uvu.ts';
import { readVitest } from './runners/vitest.ts';
import { fromStream, type Stream, splitStreams } from './streams.ts';

/**
 * Each reader, and text without which it would find nothing and need not be run. Where two runs start on one line, the
 * earlier reader has it.
 */
const READERS: [RunReader, RegExp][] = [
  [readNodeSpec, /ms\)|ℹ tests /],
  [readJest, /Test Suites: |No tests found|process\.exit called/],
  [readVitest, / {2}v\d|Test Files/],
  [readMocha, / passing \(|✔/],
  [readAva, / {2}─/],
  [readBun, /bun test v/],
  [readDeno, /running \d+ tests? from |\| \d+ failed/],
  [readPlaywright, /Running \d+ tests? using /],
  [readJasmine, /\d specs?, \d|No specs found|with seed \d+\nStarted/],
  [readUvu, / {2}Skipped: {3}\d|Exiting early before/],
  [readProve, /Files=/],
  [readTap, /TAP version|1\.\.\d/],
  [readPytest, /= | \[ *\d+[%/]| in \d/],
  [readUnittest, /Ran \d/],
  [readNextest, / across \d/],
  [readCargo, /running \d|could not compile/],
  [readGotestsum, /DONE \d+ tests?\b/],
  [readGo, /\t|=== RUN|"Action"/],
  [readMaven, /T E S T S|Tests run: |Tests are skipped/],
  [readGradle, /> Task /],
  [readDotnet, /Failed:|[Tt]est (?:[Rr]un|summary|is available|matches)/],
  [readRspec, /\d examples?, /],
  [readMinitest, /Run options: |\d assertions, /],
  [readPhpunit, /PHPUnit \d/],
  [readCtest, /Test project /],
  [readGoogleTest, /\[={10}\]/],
];

/**
 * What the test runners in `output` reported, summed; `null` if there were none. When the middle of the output was
 * `truncated`, a run that seems to break off may only have lost its end, so the last run alone must be finished.
 */
export function readTests(output: string, { truncated = false } = {}): TestReport | null {
  if (!output) return null;
  const lines = toLines(output);
  const streams = splitStreams(lines);
  const known = streams.flatMap((stream) => knownRuns(stream.lines).map((run) => inStream(run, stream)));
  const shown = known.length > 0 ? known : streams.flatMap((stream) => guessRun(stream.lines) ?? []);
  const runs = [...hiddenRuns(lines), ...shown];
  if (runs.length === 0) return null;
  if (!truncated) return sumRuns(runs);

  // TAP is held to its plan by counting lines, and some of those are gone.
  const excused = runs.map((run) =>
    run === runs.at(-1) && run.runner !== 'TAP' ? run : { ...run, unfinished: undefined },
  );
  return { ...sumRuns(excused), namesPasses: false, partial: true, counted: false };
}

/** A run that starts inside another was printed by one of its tests, and is no result. */
function knownRuns(lines: string[]): TestRun[] {
  const outermost: TestRun[] = [];
  const text = lines.join('\n');
  const found = READERS.flatMap(([read, sign]) => (sign.test(text) ? read(lines) : []));
  for (const run of found.sort((a, b) => a.start - b.start)) {
    const previous = outermost.at(-1);
    if (previous && run.start <= previous.end) continue;
    if (previous && isLoggedAhead(previous, run, lines)) outermost.pop();
    outermost.push(withoutLoggedFailures(run));
  }
  return outermost;
}

/** These runners print no banner, so what their first test logs comes straight before their first line. */
function isLoggedAhead(earlier: TestRun, run: TestRun, lines: string[]): boolean {
  if (earlier.runner !== 'TAP' || !['node:test', 'jest', 'ava'].includes(run.runner)) return false;
  return !lines[run.start]?.startsWith('TAP version') && lines.slice(earlier.start, run.start).every(Boolean);
}

function inStream(run: TestRun, stream: Stream): TestRun {
  if (!stream.label) return run;
  const label = stream.folder ?? stream.label;
  return {
    ...run,
    cases: run.cases.map((test) => ({ ...test, name: `${label}: ${test.name}` })),
    failures: run.failures.map((failure) => ({
      ...failure,
      name: `${label}: ${failure.name}`,
      ...(failure.file && { file: fromStream(stream, failure.file) }),
    })),
  };
}
