import { expect, test } from 'vitest';
import { describeTurns } from '../../../src/core/engine/prompt/past.ts';
import { describeWaits } from '../../../src/core/engine/prompt/prompt.ts';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { failing, SKIPPED } from './project.js';

test('many of one problem are told once, and do not hide a rare one', async () => {
  const same = Array.from({ length: 50 }, (_, at) => `a.ts(${at + 1},1): error TS7006: Implicit any.\n`).join('');
  const files = { 'errors.txt': `${same}b.ts(3,1): error TS2304: Cannot find name.\n` };
  const { run, maker } = scriptedLoop({ files, done: ['cat errors.txt; exit 1'], caps: { turns: 1 } });
  await run();
  expect(maker.prompts()[0]).toContain(
    '- TS7006 (a.ts:1, 2, 3, 4, 5, 6) [old: it failed at the start]\n  Implicit any.\n- TS2304 (b.ts:3) [old: it failed at the start]\n  Cannot find name.\n- and 44 more\n',
  );
});

test('the rules are those of the conditions in force', async () => {
  const { run, maker } = scriptedLoop({ files: {}, done: [{ file: 'users.json', minItems: 2 }], caps: { turns: 1 } });
  await run();
  expect(maker.prompts()[0]).toContain('placeholder data');
  expect(maker.prompts()[0]).not.toMatch(/tests|coverage/);
});

test("the maker's reason for changing a test reaches the person, flagged or not", async () => {
  const turns = [{ write: { 'sum.test.js': SKIPPED } }, { say: 'Adding was removed in version 2.' }];
  const { ending } = await scriptedLoop({ ...failing, turns }).run();
  expect(ending).toMatchObject({ reason: 'test-change', detail: expect.stringContaining('removed in version 2') });
});

test('every command that was denied is named', () => {
  const denied = Array.from({ length: 18 }, (_, at) => `node repro${at}.js`);
  const text = describeTurns({}, [{ number: 1, maker: { denied, changes: { files: [] }, message: '' } }]);
  for (const command of denied) expect(text).toContain(command);
});

test('the maker is told of a command that keeps it waiting, and of no other', () => {
  const conditions = [
    { kind: 'run', command: 'go vet', ms: 2000 },
    { kind: 'unbroken', command: 'go test', ms: 97_000 },
    { kind: 'regression', command: 'go test', ms: 97_000 },
  ];
  const observer = { history: ({ ms }) => [{ ms }, { ms: 1, quick: true }] };
  expect(describeWaits(observer, conditions)).toEqual(['`go test` takes 1m37s, so run only the part that you need.']);
  expect(describeWaits(observer, conditions.slice(0, 1))).toEqual([]);
});
