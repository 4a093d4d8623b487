import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { loopOf, read } from './read.js';

test('only `done` is required, and a bare string is a run', () => {
  expect(loopOf('done:\n  - npm test\n')).toStrictEqual({
    name: 'fix',
    file: 'fix.yaml',
    goal: null,
    agent: null,
    checker: null,
    done: [{ kind: 'run', name: 'npm test', command: 'npm test', repeat: 1, body: {} }],
    caps: {},
    protect: [],
    editable: [],
    env: {},
    worktree: false,
  });
});

describe('values', () => {
  test.each([
    ['cost: 5', { costUsd: 5 }],
    ['cost: $5', { costUsd: 5 }],
    ['cost: "5.00"', { costUsd: 5 }],
    ['cost: .5', { costUsd: 0.5 }],
    ['time: 90s', { timeMs: 90_000 }],
    ['time: 1h30m', { timeMs: 5_400_000 }],
    ['time: 1.5 Hours', { timeMs: 5_400_000 }],
    ['tokens: 500k', { tokens: 500_000 }],
    ['tokens: 1_000_000', { tokens: 1e6 }],
    [
      'turns: "4", stall: 2, steps: 9, reviews: 1, retries: 5',
      { turns: 4, stall: 2, steps: 9, reviews: 1, retries: 5 },
    ],
    ['turnTime: 5m, silence: 500ms, wait: 1d', { turnTimeMs: 300_000, silenceMs: 500, waitMs: 86_400_000 }],
  ])('caps: { %s }', (caps, expected) => {
    expect(loopOf(`done: a\ncaps: { ${caps} }`).caps).toStrictEqual(expected);
  });

  const maker = { allow: [], permissions: null, context: 'fresh', args: [] };
  test.each([
    ['agent: Codex', { agent: { ...maker, use: 'codex' } }],
    ['agent: { command: ./fix.sh }', { agent: { ...maker, use: 'command', command: './fix.sh' } }],
    ['agent: { model: 4.10, allow: git log }', { agent: { ...maker, use: null, model: '4.10', allow: ['git log'] } }],
    ['agent: { prices: { input: $3, output: 0 } }', { agent: { prices: { input: 3, output: 0 } } }],
    ['agent: qwen', { agent: { ...maker, use: 'acp', acp: 'qwen' } }],
    ['agent: { acp: kimi acp }', { agent: { ...maker, use: 'acp', acp: 'kimi acp' } }],
    ['checker: off', { checker: 'off' }],
    ['checker: false', { checker: 'off' }],
    ['checker: { agentFile: c.md }', { checker: { use: 'claude', agentFile: 'c.md', args: [] } }],
    [
      'env: { PIN: 007, PORT: 80, DEBUG: true, EMPTY: "" }',
      { env: { PIN: '007', PORT: '80', DEBUG: 'true', EMPTY: '' } },
    ],
    ['worktree: yes\nland: branch\nversion: 1', { worktree: true, land: 'branch' }],
    ['schedule: { cron: "0  3 * * MON", dailyCost: $2 }', { schedule: { cron: '0 3 * * MON', dailyCostUsd: 2 } }],
    ['caps:\nenv:\nprotect:', { caps: {}, env: {}, protect: [] }],
  ])('%s', (text, expected) => {
    expect(loopOf(`done: a\n${text}`)).toMatchObject(expected);
  });
});

test.each([
  ['run: t, quick: q, results: r.xml, repeat: 3', { command: 't', quick: 'q', results: 'r.xml', repeat: 3 }],
  ['run: t, timeout: 90s, cwd: web', { timeoutMs: 90_000, cwd: 'web', name: 't in web' }],
  ['run: t, contains: " 1.10", name: 7', { body: { contains: ' 1.10' }, name: '7' }],
  ['regression: t', { kind: 'regression', command: 't', name: 'regression: t' }],
  ['coverage: c, atLeast: 90%', { kind: 'coverage', atLeast: 90, metric: 'lines' }],
  ['coverage: c, atLeast: 90, metric: branches', { atLeast: 90, metric: 'branches' }],
  ['number: n, atLeast: -1.5, atMost: 0', { kind: 'number', atLeast: -1.5, atMost: 0 }],
  ['file: a.json, at: $.a, equals: null', { kind: 'file', path: 'a.json', body: { at: '$.a', equals: null } }],
  ['file: a.json, equals: [1.0, "1.0"]', { body: { equals: [1, '1.0'] } }],
  ['file: a.json, having: id, atLeast: 95%', { body: { having: 'id', atLeast: 95 } }],
  ['file: a.json, schema: { minimum: 1.0 }', { body: { schema: { minimum: 1 } } }],
  ['http: "http://localhost:1/", start: s', { kind: 'http', url: 'http://localhost:1/', status: 200, start: 's' }],
  ['checklist: TODO.md', { kind: 'checklist', path: 'TODO.md' }],
  ['judge: It has docs', { kind: 'judge', statement: 'It has docs' }],
  ['signal: DONE', { kind: 'signal', phrase: 'DONE' }],
])('the condition { %s }', (condition, expected) => {
  expect(loopOf(`done: [{ ${condition} }, other]`).done[0]).toMatchObject(expected);
});

test('a default name never takes one that is in use', () => {
  const { done } = loopOf('done: [a, a, { run: b, name: a }]');
  expect(done.map(({ name }) => name)).toEqual(['a (2)', 'a (3)', 'a']);
});

test('anchors and merges work', () => {
  const { done } = loopOf('done:\n  - &base { run: a, timeout: 1s }\n  - { <<: *base, run: b }');
  expect(done[1]).toMatchObject({ command: 'b', timeoutMs: 1000 });
});

test('a file means the same however it was saved', () => {
  const clean = 'goal: |\n  One\n  Two\ndone:\n  - run: |\n      a\n      b\ncaps:\n  turns: 2\n';
  const saved = [
    `\uFEFF${clean}`,
    clean.replaceAll('\n', '\r\n'),
    clean.replaceAll('\n', '\r'),
    `---\n\n# Mine\n${clean}\n\n...\n`,
    clean.trimEnd(),
  ];
  for (const text of saved) expect(loopOf(text)).toStrictEqual(loopOf(clean));
});

test('a goal file is read, and one that is missing or empty is refused at its place', () => {
  const folder = scratchFolder({ 'task.md': '\uFEFFFix it.\r\nNow.\r\n', 'empty.md': '\n' });
  expect(loopOf('goalFile: task.md\ndone: a', folder).goal).toBe('Fix it.\nNow.');
  expect(read('done: a\ngoalFile: gone.md', folder).problems).toMatchObject([
    { line: 2, column: 11, message: expect.stringContaining('`gone.md` does not exist') },
  ]);
  expect(read('done: a\ngoalFile: empty.md', folder).problems[0].message).toContain('is empty');
  expect(read('done: a\nchecker: { agentFile: . }', folder).problems[0].message).toContain('is not a file');
});
