import { once } from 'node:events';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { headAndTail } from '../../../src/core/process/capture.ts';
import { onLines } from '../../../src/core/process/lines.ts';
import { secretMasker } from '../../../src/core/process/secrets.ts';
import { bundleProgram } from '../../support/programs.js';

const seeded = { seed: 1, numRuns: 200 };
const line = fc.string({ unit: fc.constantFrom(...'ab é😀') });

function chunksOf(text, size) {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}

async function linesOf(chunks, longest) {
  const lines = [];
  const stream = Readable.from(chunks);
  onLines(stream, (text) => lines.push(text), longest);
  await once(stream, 'close');
  return lines;
}

test('lines are the same however the bytes are split', async () => {
  const sameLines = async (lines, ending, size) =>
    void expect(await linesOf(chunksOf([...lines, 'last'].join(ending), size))).toEqual([...lines, 'last']);
  const size = fc.integer({ min: 1, max: 9 });
  await fc.assert(fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), size, sameLines), seeded);
});

test('a line that is too long is cut, and the next is whole', async () => {
  expect(await linesOf(chunksOf(`${'x'.repeat(100)}\nnext\n`, 7), 10)).toEqual(['x'.repeat(10), 'next']);
});

test('a gigabyte with no end of line is not held in memory', async () => {
  const program = bundleProgram(new URL('fixtures/flood.js', import.meta.url));
  const { stdout } = await execa(process.execPath, [program, 'head -c 1000000000 /dev/zero']);
  expect(Number.parseFloat(stdout)).toBeLessThan(300);
});

test('a capture is the whole text, or its two ends and a true count of the rest', async () => {
  const keepsEnds = (text, size) => {
    const capture = headAndTail(40, 15);
    chunksOf(text, size).forEach(capture.add);
    const kept = capture.read();
    expect(kept.truncated).toBe(text.length > 40);
    const [head, leftOut = '0', tail = ''] = kept.text.split(/\n\[(\d+) bytes left out\]\n/);
    expect(text).toBe(head + text.substr(head.length, Number(leftOut)) + tail);
  };
  const text = fc.string({ unit: fc.constantFrom(...'abcdefg\n'), maxLength: 200, size: 'max' });
  await fc.assert(fc.property(text, fc.integer({ min: 1, max: 90 }), keepsEnds), seeded);
});

test.each(['OPENAI_API_KEY', 'GH_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'PGPASSWORD', 'npm_config__authToken', 'DB_PASS'])(
  'the value of %s is masked, also inside JSON and a URL',
  (name) => {
    const value = 'made"up/(value)+1';
    const masked = secretMasker([{ [name]: value }])(
      `${value} ${JSON.stringify(value)} ?k=${encodeURIComponent(value)}`,
    );
    expect(masked).toBe(`[masked ${name}] "[masked ${name}]" ?k=[masked ${name}]`);
  },
);

test('so are a password in a URL and each line of a key', () => {
  const mask = secretMasker([
    { DATABASE_URL: 'postgres://me:made-up-pass@db/app', SIGNING_KEY: 'first-line\nsecond-line' },
  ]);
  expect(mask('me:made-up-pass@db second-line')).toBe('me:[masked DATABASE_URL]@db [masked SIGNING_KEY]');
});

test('ordinary values are left alone', () => {
  const env = {
    PWD: '/home/someone',
    GIT_AUTHOR_NAME: 'Some Author',
    GIT_CONFIG_KEY_0: 'safe.directory',
    SSH_AUTH_SOCK: '/run/agent.sock',
    TOKENIZERS_PARALLELISM: 'disabled',
    MAX_TOKENS: '100000000',
    API_KEY: 'test',
  };
  const text = Object.values(env).join(' ');
  expect(secretMasker([env])(text)).toBe(text);
});
