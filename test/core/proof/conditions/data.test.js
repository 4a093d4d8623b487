import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseLoop } from '../../../../src/core/config/parse.ts';
import { localSupervisor } from '../../../../src/core/process/supervisor.ts';
import { evaluateAll } from '../../../../src/core/proof/conditions/evaluate.ts';
import { readText, scratchFolder } from '../../../support/scratch.js';

async function evaluate(condition, files = {}, signal = new AbortController().signal) {
  const folder = typeof files === 'string' ? files : scratchFolder(files);
  const { loop, problems } = parseLoop(JSON.stringify({ done: [condition] }), { name: 'test', file: null });
  if (!loop) throw new Error(problems[0].message);
  const site = { root: folder, folder, env: {}, supervisor: localSupervisor(), timeoutMs: 60_000 };
  const [evaluated] = await evaluateAll(loop.done, site, {
    signal,
    message: '',
    nextLog: () => join(folder, 'check.log'),
  });
  return evaluated;
}

const verdict = (status, summary) => ({ status, summary: expect.stringContaining(summary) });

describe('file', () => {
  const people = JSON.stringify({
    ok: true,
    items: [
      { mail: 'a', n: 0 },
      { mail: ' ', n: 0 },
      { mail: 'c', n: 0, at: { city: 'X' } },
    ],
  });

  test.each([
    [{}, 'fails', 'does not exist'],
    [{ 'out.json/inside': 'x' }, 'fails', 'a folder'],
    [{ 'out.json': '\uFEFF \n' }, 'fails', 'empty'],
    [{ 'out.json': '{"a": [1, ' }, 'fails', 'truncated'],
    [{ 'out.json': '{"a": "b' }, 'fails', 'truncated'],
    [{ 'out.json': '{\n"a": 1,\n}' }, 'fails', 'malformed'],
    [{ 'out.json': '\uFEFF{"a": 1}\r\n' }, 'holds', 'exists'],
  ])('%j %s', async (files, status, summary) => {
    expect(await evaluate({ file: 'out.json' }, files)).toMatchObject(verdict(status, summary));
  });

  test.each([
    [{ contains: '"ok":true', matches: 'mail.{3}c' }, 'holds', 'contains'],
    [{ contains: 'absent' }, 'fails', 'does not contain "absent"'],
    [{ at: '$.ok', equals: true }, 'holds', '$.ok is true'],
    [{ at: '$.ok', equals: 'true' }, 'fails', 'is true; wants "true"'],
    [{ at: '$.gone', equals: null }, 'fails', 'has nothing at $.gone'],
    [{ at: '$.items[*].n', equals: 0 }, 'holds', 'is 0'],
    [{ at: '$.items[*].gone', equals: 0 }, 'fails', 'wants each to be 0'],
    [{ at: '$.items[?@.n > 0]', equals: [] }, 'holds', 'is []'],
    [{ at: '$.items[?@.n > 0]' }, 'fails', 'has nothing'],
    [{ at: '$.items', minItems: 4 }, 'fails', '3 items; wants at least 4'],
    [{ minItems: 1 }, 'fails', 'wants a list'],
    [{ at: '$.items', having: 'mail', atLeast: '66%' }, 'holds', '2 of 3 items'],
    [{ at: '$.items', having: 'mail', atLeast: 66.67 }, 'fails', '(66.66%)'],
    [{ at: '$.items', having: 'n' }, 'holds', '3 of 3'],
    [{ at: '$.items', having: 'at.city' }, 'fails', '1 of 3'],
    [{ at: '$.items', having: 'constructor' }, 'fails', '0 of 3'],
    [{ at: '$.items[?@.n > 0]', having: 'mail' }, 'fails', 'no items'],
    [{ schema: 'schema.json' }, 'holds', 'fits the schema schema.json'],
    [{ schema: { required: ['name'], $async: true } }, 'fails', "required property 'name'"],
    [{ schema: { requried: ['name'] } }, 'error', 'requried'],
    [
      { schema: { properties: { items: { items: { properties: { mail: { format: 'date' } } } } } } },
      'fails',
      'format "date"',
    ],
    [{ schema: { format: 'iri' } }, 'holds', 'fits the schema'],
    [{ schema: { format: 'emial' } }, 'error', 'emial'],
    [{ schema: 'gone.json' }, 'error', 'does not exist'],
  ])('%j %s', async (options, status, summary) => {
    const schema = '\uFEFF{"$schema": "http://json-schema.org/draft-07/schema#", "x-note": 1, "required": ["ok"]}';
    const evaluated = await evaluate({ file: 'out.json', ...options }, { 'out.json': people, 'schema.json': schema });
    expect(evaluated).toMatchObject(verdict(status, summary));
  });

  test('its score climbs with each step towards holding', async () => {
    const steps = [null, '', '[', '{}', '[1]', '[1,2]', '[1,2,3]'];
    const scores = [];
    for (const text of steps) scores.push((await evaluate({ file: 'a.json', minItems: 3 }, { 'a.json': text })).score);
    expect(scores.filter((score, index) => index === 0 || score > scores[index - 1])).toHaveLength(steps.length);
  });

  test('a pattern that never ends, and a file past the limit, are errors', async () => {
    const endless = await evaluate({ file: 'a', matches: '^(a+)+$', timeout: '1s' }, { a: `${'a'.repeat(80)}!` });
    expect(endless).toMatchObject(verdict('error', 'took too long'));
    const folder = scratchFolder({ a: 'x' });
    truncateSync(join(folder, 'a'), 65 * 1024 * 1024);
    expect(await evaluate({ file: 'a', contains: 'x' }, folder)).toMatchObject(verdict('error', '64 MB'));
    expect((await evaluate({ file: 'a' }, folder)).status).toBe('holds');
  });
});

test.each([
  [{ run: 'echo ok', equals: 'ok' }, 'holds'],
  [{ run: 'echo ok >&2', contains: 'ok' }, 'fails'],
  [{ run: 'echo ok; exit 1', contains: 'ok' }, 'fails'],
  [{ run: 'echo warning >&2; echo [1,2]', minItems: 2 }, 'holds'],
])('body options look at the stdout of a run: %j %s', async (condition, status) => {
  expect((await evaluate(condition)).status).toBe(status);
});

describe('number', () => {
  test.each([
    ['step 1\n  42\r\n\n', {}, 'holds', 'is 42; wants at most 100'],
    ['p95: 120.5ms', {}, 'fails', 'is 120.5 (from "p95: 120.5ms")'],
    ['-1e3', {}, 'holds', 'is -1000'],
    ['1,234,567', {}, 'fails', 'is 1234567'],
    ['1,234', {}, 'error', 'more than one number'],
    ['0,5', {}, 'error', 'more than one number'],
    ['1.2.3', {}, 'error', 'more than one number'],
    ['3 of 400', {}, 'error', 'has 2 numbers'],
    ['NaN', {}, 'fails', 'has no number'],
    ['', {}, 'fails', 'prints nothing'],
    ['3 of 400', { pattern: 'of (\\d+)' }, 'fails', 'is 400'],
    ['size 1,234', { pattern: 'size (\\d+)' }, 'error', 'more than one number'],
    ['size 300\nsize 30', { pattern: 'size (\\d+)' }, 'holds', 'the last of 2 matches'],
    ['none', { pattern: 'size (\\d+)' }, 'fails', 'nothing that matches'],
  ])('%j %j %s', async (text, options, status, summary) => {
    expect(await evaluate({ number: 'cat n', atMost: 100, ...options }, { n: text })).toMatchObject(
      verdict(status, summary),
    );
  });

  test.each([
    ['grep -c absent n', 'holds'],
    ['grep absent n | wc -l', 'holds'],
    ['grep absent gone | wc -l', 'fails'],
    ['echo 0; exit 1', 'fails'],
    ['no-such-program | wc -l', 'error'],
  ])('a zero from `%s` %s', async (number, status) => {
    expect((await evaluate({ number, atMost: 0 }, { n: 'x' })).status).toBe(status);
  });

  test('nearer to the bound is a higher score, from either side', async () => {
    const score = async (value) => (await evaluate({ number: `echo ${value}`, atLeast: 10, atMost: 20 })).score;
    expect(await Promise.all([2, 9, 15, 23].map(score))).toEqual([-8, -1, 0, -3]);
  });
});

describe('coverage', () => {
  const files = {
    saved: 'SF:a.js\nDA:1,1\nDA:2,1\nDA:3,0\nend_of_record\n',
    'old.info': 'SF:a.js\nDA:1,1\nend_of_record\n',
  };

  test.each([
    ['cp saved lcov.info', { atLeast: 66 }, 'holds', '66.66% of lines covered (2 of 3); wants at least 66%'],
    ['cp saved lcov.info', { atLeast: 67 }, 'fails', 'wants at least 67%'],
    ['cp saved lcov.info', { metric: 'branches' }, 'fails', 'measures no branches'],
    ['cp saved lcov.info; exit 1', {}, 'fails', 'exits 1; 66.66%'],
    ['cp saved lcov.info; echo "1..1"; echo "not ok 1"', {}, 'fails', 'reports 1 failure'],
    ['head -2 saved > lcov.info', {}, 'fails', 'truncated'],
    ['touch lcov.info', {}, 'fails', 'empty'],
    ['true', { results: 'old.info' }, 'fails', 'left over'],
    ['true', { results: undefined }, 'fails', 'prints no coverage total'],
    ['echo "coverage: 80.0% of statements"', { results: undefined }, 'holds', '80% of statements'],
  ])('`%s` %j %s', async (coverage, options, status, summary) => {
    const evaluated = await evaluate({ coverage, atLeast: 50, results: 'lcov.info', ...options }, files);
    expect(evaluated).toMatchObject(verdict(status, summary));
  });
});

describe('several files of results', () => {
  const suite = (name, fault = '') =>
    `<testsuite name="${name}"><testcase name="${name}">${fault}</testcase></testsuite>`;
  const lcov = (...hits) => `SF:index.js\n${hits.map((hit, at) => `DA:${at + 1},${hit}\n`).join('')}end_of_record\n`;
  const files = {
    'green/a/TEST-A.xml': suite('A'),
    'green/b/deep/TEST-B.xml': suite('B'),
    'green/b/failsafe-summary.xml': '<failsafe-summary/>',
    'green/b/node_modules/TEST-C.xml': suite('C', '<failure/>'),
    'red/a/TEST-A.xml': suite('A', '<failure/>'),
    'cut/b/TEST-B.xml': '<testsuite><testcase',
    'covered/a/lcov.info': lcov(1, 1, 1),
    'covered/a/coverage-summary.json': '{ "total": { "lines": { "covered": 3, "total": 3 } } }',
    'covered/b/lcov.info': lcov(0),
    'covered/c/lcov.info': lcov(),
    'out/old/TEST-Gone.xml': suite('Gone', '<failure/>'),
  };

  test.each([
    ['cp -r green/* out', 'out', 'holds', '2 passed'],
    ['cp -r green/* out', 'out/**/TEST-*.xml', 'holds', '2 passed'],
    ['cp -r green/* out', './out/{a,b}/', 'holds', '2 passed'],
    ['cp -r green "out/[1]"', 'out/[1]', 'holds', '2 passed'],
    ['cp -r green/* out; cp -r red/* out', 'out/*', 'fails', 'reports 1 failure'],
    ['cp -r green/* out; cp -r cut/* out', 'out', 'fails', 'out/b/TEST-B.xml: '],
    ['true', 'green', 'fails', 'left over'],
    ['echo "> Task :a:test UP-TO-DATE"', 'green', 'holds', '2 passed'],
    ['echo "> Task :a:test UP-TO-DATE"; echo "> Task :b:test SKIPPED"', 'green', 'fails', 'left over'],
    ['true', 'none/*.xml', 'fails', 'none/*.xml: no such results were written'],
  ])('run: `%s` with %s %s', async (run, results, status, summary) => {
    expect(await evaluate({ run, results }, files)).toMatchObject(verdict(status, summary));
  });

  test('what the quick command wrote is left over too', async () => {
    const evaluated = await evaluate({ run: 'true', quick: 'cp -r green/* out', results: 'out' }, files);
    expect(evaluated).toMatchObject(verdict('fails', 'left over'));
  });

  test.each([
    ['cp -r covered/* out', 'out/*/lcov.info', 'holds', '75% of lines covered (3 of 4)'],
    ['cp -r covered/* out', 'out', 'holds', '(3 of 4)'],
    ['touch covered/a/lcov.info', 'covered/*', 'fails', 'covered/b/lcov.info: the file is left over'],
  ])('coverage: `%s` with %s %s', async (coverage, results, status, summary) => {
    expect(await evaluate({ coverage, results, atLeast: 75 }, files)).toMatchObject(verdict(status, summary));
  });
});

describe('http', () => {
  async function listen(handle) {
    const server = createServer(handle).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
    onTestFinished(close);
    return { url: `http://127.0.0.1:${server.address().port}/`, port: server.address().port, close };
  }

  async function project() {
    const { url, port, close } = await listen();
    await close();
    const server = `let asked = 0;
require('fs').writeFileSync('pid', String(process.pid));
const handle = (_, response) => response.writeHead(asked++ < 2 ? 503 : 200).end('{"status":"up"}');
setTimeout(() => require('http').createServer(handle).listen(${port}, '127.0.0.1'), 300);`;
    return { url, folder: scratchFolder({ 'server.cjs': server }) };
  }

  test('status, redirects and body', async () => {
    const { url } = await listen((request, response) => {
      if (request.url === '/old') response.writeHead(302, { location: '/' }).end();
      else if (request.url === '/stream') response.write('data');
      else response.writeHead(request.url === '/' ? 200 : 404).end('{"status":"down"}');
    });
    expect((await evaluate({ http: `${url}old` })).status).toBe('holds');
    expect((await evaluate({ http: `${url}old`, status: 302 })).status).toBe('holds');
    expect((await evaluate({ http: `${url}stream` })).status).toBe('holds');
    expect(await evaluate({ http: `${url}stream`, contains: 'data', timeout: '1s' })).toMatchObject(
      verdict('fails', 'no answer within 1s'),
    );
    expect(await evaluate({ http: `${url}gone` })).toMatchObject(verdict('fails', 'answers 404; wants 200'));
    expect(await evaluate({ http: url, at: '$.status', equals: 'up' })).toMatchObject(
      verdict('fails', 'is "down"; wants "up"'),
    );
  });

  test('waits for a server that starts slowly, and ends it', async () => {
    const { url, folder } = await project();
    expect((await evaluate({ http: url, start: 'node server.cjs', at: '$.status', equals: 'up' }, folder)).status).toBe(
      'holds',
    );
    expect(Number(readText(folder, 'pid'))).toBeGreaterThan(0);
    expect(await evaluate({ http: url })).toMatchObject(verdict('fails', 'nothing is listening'));
  });

  test('is not fooled by a server that was there before', async () => {
    const { url } = await listen((_, response) => response.end());
    expect(await evaluate({ http: url, start: 'sleep 60' })).toMatchObject(verdict('error', 'already listening'));
  });

  test('a server that crashes, never listens, is not found or is cancelled', async () => {
    const { url, folder } = await project();
    const crashed = await evaluate({ http: url, start: 'echo "no database" >&2; exit 3' }, folder);
    expect(crashed).toMatchObject({ ...verdict('fails', 'exited 3'), execution: { output: 'no database\n' } });
    expect(await evaluate({ http: url, start: 'sleep 60', timeout: '1s' })).toMatchObject(
      verdict('fails', 'no answer within 1s'),
    );
    expect(await evaluate({ http: url, start: 'no-such-program' })).toMatchObject(verdict('error', 'could not start'));
    expect((await evaluate({ http: url, start: 'sleep 60' }, folder, AbortSignal.timeout(200))).status).toBe('error');
  });
});
