import * as fc from 'fast-check';
import { marked } from 'marked';
import { beforeAll, expect, test, vi } from 'vitest';
import { mapText } from '../../../src/core/model/readable.ts';
import { renderMarkdown } from '../../../src/core/present/markdown.ts';
import { checkWith, recordRun } from '../../support/recorded-run.js';
import { scratchFolder, scratchRepository } from '../../support/scratch.js';

const MARK = 'THEIRWORDS';
let stalled;
let marking;

beforeAll(async () => {
  vi.stubEnv('DONEWHEN_HOME', scratchFolder());
  const run = await recordRun(scratchRepository());
  await run.turn({ files: { 'a.js': '1\n' }, costUsd: null, check: checkWith(2), message: 'All tests pass.' });
  stalled = await run.end('stopped', 'stalled');

  const named = { name: MARK, summary: MARK, failures: [{ name: MARK, message: MARK, file: MARK, line: 1 }] };
  const findings = [{ kind: 'veto', blocks: true, message: MARK, file: MARK, patch: MARK }];
  const items = [{ id: '1', title: MARK, status: 'open' }];
  const info = { loop: MARK, goal: MARK, maker: { name: 'command', command: MARK }, items };
  const other = await recordRun(scratchRepository(), info);
  other.append({ type: 'notice', text: MARK });
  other.append({ type: 'file.saved', path: MARK });
  await other.turn({
    files: { [MARK]: '' },
    check: checkWith(1, { ...named, findings }),
    message: MARK,
    denied: [MARK],
  });
  marking = await other.end('stopped', 'agent-error', { detail: MARK, landing: { result: 'kept', summary: MARK } });
});

test('says how the run ended, what fails, what changed and what to do', () => {
  const report = renderMarkdown(stalled, { patch: '+1\n' });
  expect(report).toMatch(/^# Stopped: stalled\n/);
  expect(report).toContain('- `cart total, case 1` at `test/cart.test.js:2`: expected 90, received 100');
  expect(report).toContain('- `a.js` added, +1 −0');
  expect(report).toContain(`\`donewhen continue ${stalled.info.runId} --replan\``);
  expect(report).toMatch(/All tests pass\.\n```\n\n- Fails: `npm test`, 2 of 12 tests fail/);
  expect(report).toContain('```diff\n+1\n```');
});

test('an unknown cost is never shown as nothing', () => {
  const report = renderMarkdown(stalled);
  expect(report).toContain('Unknown of \\$5');
  expect(report).not.toContain('$0');
});

test('a run that has not ended is not given a verdict', () => {
  expect(renderMarkdown({ ...stalled, ending: null, phase: 'making' })).toMatch(/^# Running\n/);
});

test("others' words never become markup, wherever they stand", async () => {
  const pieces = [
    ...[
      '<img src=x>',
      '<!--',
      '[a](https://example.com)',
      '![a](b)',
      '[a]: b',
      'https://example.com',
      'www.example.com',
    ],
    ...['a@example.com', '# h', '- i', '+ i', '1. i', '> q', '**b**', '_i_', '~~s~~', '|', '---', '===', '\\', '&lt;'],
    ...['`', '```', '~~~', '\n', '\r', '\n\n', '    ', '\u001b[31m', '\u001b]8;;https://example.com\u0007', '\u202e'],
  ];
  const tagsWith = (words) => {
    const state = mapText(marking, (text) => text.replaceAll(MARK, () => words));
    const html = marked.parse(renderMarkdown(state, { patch: words }));
    expect(html).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    return html.match(/<[^>]*>/g);
  };
  const ours = tagsWith('plain');
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 5 }), fc.nat(5), (parts, at) => {
      expect(tagsWith(parts.toSpliced(at, 0, 'x').join(''))).toEqual(ours);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a long and wordy run fits a GitHub step summary', () => {
  const wordy = mapText(marking, (text) => text.replaceAll(MARK, '漢*'.repeat(20_000)));
  const [turn] = wordy.turns;
  const check = { ...turn.check, conditions: Array(30).fill(turn.check.conditions[0]) };
  const turns = Array.from({ length: 500 }, (_, index) => ({ ...turn, check, number: index + 1 }));
  const report = renderMarkdown({ ...wordy, turns }, { patch: '+漢漢漢\n'.repeat(500_000) });
  expect(Buffer.byteLength(report)).toBeLessThan(1024 * 1024);
  expect(report).toContain('### Turn 500');
  expect(report).toContain('The diff is cut here.');
});
