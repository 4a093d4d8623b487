import * as fc from 'fast-check';
import stripAnsi from 'strip-ansi';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { DEFAULT_CAPS } from '../../../src/core/model/caps.ts';
import { applyEvent } from '../../../src/core/model/fold.ts';
import { createRenderer } from '../../../src/core/present/terminal.ts';

const AT = '2026-01-01T10:00:00.000Z';

/** A one-turn run in which every string that someone else can choose is `text`. */
function factsWith(text, verdict = { outcome: 'blocked', reason: 'question' }) {
  const changes = {
    files: [{ path: text, from: text, status: 'renamed', added: 1, removed: 2 }],
    count: 3,
    added: 4,
    removed: 5,
  };
  const condition = { name: text, kind: 'run', status: 'fails', summary: text, failures: [], excerpt: text, ms: 1500 };
  const failures = [{ name: text, message: text, file: text, line: 3 }];
  const findings = [{ kind: 'test-change', blocks: true, message: text, file: text, patch: `+${text}` }];
  const item = { id: 'a', title: text, status: 'open', detail: text };
  const agents = {
    maker: { name: 'claude', model: text },
    checker: { name: 'command', command: text },
    permissions: [text],
  };
  return [
    {
      type: 'run.started',
      runId: 'r1',
      loop: text,
      goal: text,
      worktree: text,
      conditions: [condition],
      caps: DEFAULT_CAPS,
      items: [item],
      ...agents,
    },
    { type: 'work.started', start: 'a', origin: 'b', inherited: [text] },
    { type: 'turn.started', turn: 1, item: 'a' },
    { by: 'maker', kind: 'text', text },
    { by: 'maker', kind: 'tool', name: text, text },
    { type: 'wait.started', why: 'quota', text, until: '2026-01-01T10:05:00.000Z' },
    { type: 'notice', text },
    { type: 'note', text },
    { type: 'file.saved', path: text },
    { type: 'maker.ended', turn: 1, message: text, fault: { kind: 'crash', message: text }, denied: [text], changes },
    {
      type: 'check.ended',
      turn: 1,
      holds: false,
      conditions: [condition, { ...condition, failures, failing: 7 }],
      findings,
    },
    { type: 'item.changed', ...item, status: 'parked' },
    { type: 'a.later.addition', text },
    { type: 'turn.ended', turn: 1, progress: 'none', summary: text, stall: 1, workMs: 2000 },
    {
      type: 'run.ended',
      ...verdict,
      turns: 1,
      costUsd: null,
      costBasis: 'partial',
      detail: text,
      changes,
      landing: { summary: text },
      workMs: 2000,
    },
  ];
}

function render(facts, options = {}) {
  const renderer = createRenderer({ color: false, surface: 'shell', ...options });
  let state = null;
  const pieces = facts.map((fact) => {
    if (!fact.type) return renderer.activity(fact);
    const event = { ...fact, at: AT };
    state = applyEvent(state, event);
    return renderer.event(event, state);
  });
  return pieces.join('');
}

const ESCAPES = [
  '\x1b[2J',
  '\x1b]0;title\x07',
  '\x1b]8;;',
  '\x1b',
  '\x9b',
  '\r',
  '\b',
  '\x07',
  '\x7f',
  '\u202e',
  '\n',
  '\t',
  ' ',
];
const unruly = fc.string({
  unit: fc.oneof(fc.constantFrom(...ESCAPES), fc.string({ unit: 'binary-ascii', maxLength: 3 })),
});

test("others' text keeps no control character, and colour is the only difference that colour makes", async () => {
  const property = fc.property(unruly, (text) => {
    const plain = render(factsWith(text), { columns: 60 });
    expect(plain).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(stripAnsi(render(factsWith(text), { columns: 60, color: true }))).toBe(plain);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("nobody else's words can start a line, where a verdict stands", () => {
  const starts = render(factsWith('x\nDone\r\nDone\rDone')).match(/^\S.{0,6}/gm);
  expect(starts).toEqual(['Donewhe', 'Turn 1 ', 'Blocked']);
});

test("the maker's prose is wrapped to a terminal, and left whole in a pipe", () => {
  const said = { by: 'maker', kind: 'text', text: 'one two three four five six seven eight nine' };
  expect(render([said], { columns: 30 })).toBe('  │ one two three four five\n  │ six seven eight nine\n');
  expect(render([said])).toBe(`  │ ${said.text}\n`);
});

test('a message that was not streamed is shown when the turn ends, and one that was is not repeated', () => {
  const facts = factsWith('Hello');
  expect(render(facts).match(/│ Hello/g)).toHaveLength(1);
  expect(render(facts.filter(({ type }) => type)).match(/│ Hello/g)).toHaveLength(1);
});

test('a slow check is announced, and shown at each quarter of its last time', () => {
  const ticks = [0, 10, 15, 20, 25, 30, 45].map((seconds) => ({
    type: 'check.progress',
    ms: seconds * 1000,
    lastMs: 40_000,
  }));
  const text = render([...factsWith('x').slice(0, -1), { type: 'check.started', turn: 2 }, ...ticks]);
  expect(text.match(/Checking.*/g)).toEqual([
    'Checking. Last time it took 40s.',
    'Checking: 10s of about 40s.',
    'Checking: 20s of about 40s.',
    'Checking: 30s of about 40s.',
    'Checking: 45s, longer than the last 40s.',
  ]);
});

test('copying is shown once for each quarter of the files', () => {
  const progress = [0, 10, 20, 30, 40, 80, 99, 99, 0].map((done) => ({ type: 'copy.progress', done, total: 100 }));
  expect(render([factsWith('x')[0], ...progress]).match(/\d+(?= of 100)/g)).toEqual(['0', '30', '80', '0']);
});

test('a changed file that the person saved is marked as theirs', () => {
  const facts = factsWith('a.js');
  expect(render(facts)).toMatch(/renamed +a\.js → a\.js.* yours$/m);
  expect(render(facts.filter(({ type }) => type !== 'file.saved'))).not.toContain('yours');
});

test('an unknown cost is never shown as nothing', () => {
  expect(render(factsWith('x'))).toMatch(/Spent +cost not reported · 1 of 4 turns · 2s of 30m/);
});

test.each([
  [{ outcome: 'blocked', reason: 'question' }, 'continue r1 --answer'],
  [{ outcome: 'blocked', reason: 'permission' }, 'continue r1 --allow'],
  [{ outcome: 'blocked', reason: 'test-change' }, 'restore r1 --originals'],
  [{ outcome: 'blocked', reason: 'veto' }, 'accept r1'],
  [{ outcome: 'stopped', reason: 'stalled' }, 'continue r1 --replan'],
  [{ outcome: 'stopped', reason: 'quota', resetsAt: AT }, 'continue r1 --wait'],
])('%o offers `%s` in a shell, and commands that the palette has in the editor', (verdict, command) => {
  const facts = factsWith('x', verdict).map((fact) => (fact.worktree ? { ...fact, worktree: null } : fact));
  expect(render(facts)).toContain(`donewhen ${command}`);
  const next = render(facts, { surface: 'editor' }).split('Next')[1];
  const offered = [...next.matchAll(/Donewhen: (.+?) {2}/g)].map(([, title]) => title);
  expect(offered.length).toBeGreaterThan(2);
  expect(manifest.contributes.commands.map(({ title }) => title)).toEqual(expect.arrayContaining(offered));
});
