import { failureFromStack } from '../failure.ts';
import { framedReader } from '../framed.ts';
import { headedBlocks, outline } from '../lines.ts';
import { failedCases, type TestCase } from '../report.ts';

const FILE = /^running \d+ tests? from (\S+)$/;
/** With `--parallel`, each line has its file, and each step the names above it. */
const RESULT = /^( *)(?:(\S+) => )?(\S.*) \.\.\.(?: (ok|ignored|FAILED|cancelled)\b.*)?$/;
const ERROR = /^(\S.*) => (\S+):\d+:\d+$|^(\S+) \(uncaught error\)$/;

/** `deno test`. Steps count as tests, so that one cannot be skipped unseen. */
export const readDeno = framedReader({
  runner: 'deno',
  opens: /^running \d+ tests? from |^\.\/\S+ => .* \.\.\. (?:ok|ignored|FAILED) /,
  reopens: true,
  closes: (line, next) => /^(?:ok|FAILED) \| \d+ passed\b.* \| \d+ failed\b/.test(line) && !next.startsWith('-----'),
  read(body) {
    const recap = body.lastIndexOf(' FAILURES');
    const errors = headedBlocks(recap < 0 ? [] : body.slice(0, recap), ERROR, /^ FAILURES$/);
    const failures = errors.map(([[, title, file = '', crashed], block]) =>
      failureFromStack(crashed ?? toName(file, title ?? ''), block, (crashed ?? file).replace(/^\.\//, '')),
    );
    const ofTests = failures.filter(({ name }) => name.includes(' > '));
    return {
      cases: [...readTicks(body), ...failedCases(ofTests)],
      failures,
      partial: ofTests.length < failures.length,
    };
  },
  count(body) {
    const count = (word: string) => {
      const [, tests = 0, steps = 0] =
        new RegExp(`(\\d{1,9}) ${word}(?: \\((\\d{1,9}) step)?`).exec(body.at(-1) ?? '') ?? [];
      return Number(tests) + Number(steps);
    };
    // A file that crashed counts as a test, and is listed twice.
    const crashed = new Set(body.filter((line) => /^\S+ \(uncaught error\)$/.test(line))).size;
    const failed = Math.max(0, count('failed') - crashed);
    return { passed: count('passed'), failed, skipped: count('ignored') + count('filtered out') };
  },
});

function readTicks(body: string[]): TestCase[] {
  const place = outline();
  let file = '';
  return body.flatMap((line): TestCase[] => {
    file = FILE.exec(line)?.[1] ?? file;
    const [, margin = '', ownFile = file, title, verdict] = (line.includes(' ...') && RESULT.exec(line)) || [];
    if (!title) return [];
    const name = toName(ownFile, place(margin.length, title).join(' ... '));
    return verdict === 'ok' || verdict === 'ignored' ? [{ name, status: verdict === 'ok' ? 'passed' : 'skipped' }] : [];
  });
}

function toName(file: string, title: string): string {
  return `${file} > ${title.replaceAll(' ... ', ' > ')}`;
}
