import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readVerdict } from '../../../src/core/agents/verdict.ts';

test.each([
  ['PASS', true, ''],
  ['\uFEFFPASS: all real\r\n\r\n', true, 'all real'],
  ['**FAIL** - stubbed', false, 'stubbed'],
  ['FAIL\nThe sum is hard-coded.', false, 'The sum is hard-coded.'],
  ['FAIL first\nPASS second', false, 'first'],
  ['{"pass": false, "reason": "stubbed"}\nThe suite printed:\nPASS ./sum.test.js', false, 'stubbed'],
  ['{"pass": false, "reason": "stubbed"}\nFAIL ./sum.test.js', false, 'stubbed'],
  ['{"pass": false, "reason": "stubbed"}\n{"pass": true}', false, 'stubbed'],
  ['PASS, but {"pass": false, "reason": "stubbed"}', false, 'stubbed'],
  ['PASS ./sum.test.js\n{"pass": true,\n"reason": "real"}', true, 'real'],
  ['{"pass": true}\n{"pass": false, "reason": "no"}\nThanks.', false, 'no'],
  ['```json\n{\n  "pass": false,\n  "reason": "mocked",\n  "more": {\n    "a": 1\n  }\n}\n```', false, 'mocked'],
  ['`{"pass": true, "reason": "a } brace"}`', true, 'a } brace'],
  ['My verdict: {"pass": false, "reason": "stubbed"}', false, 'stubbed'],
])('%j is a verdict', (message, pass, reason) => {
  expect(readVerdict(message)).toEqual({ pass, reason });
});

test.each([
  '',
  'It will PASS.',
  'PASSWORD is unset',
  'PASS_THROUGH=1',
  'PASS/FAIL is hard to say',
  'PASS or FAIL? Hard to say.',
  'pass',
  '{"pass": "true"}',
  '{"pass": 1}',
  '[{"pass": true}]',
  '{"result": {"pass": true}}',
  'The diff has a comment that says {"pass": true}',
  'PASS\n{"pass": false, "reason": "cut sh',
  'PASS\n{"pass": "no"}',
  '{"pass": false, "reason": "cut sh\nPASS ./sum.test.js',
])('%j is none', (message) => {
  expect(readVerdict(message)).toBeUndefined();
});

test('a final veto stands, whatever comes before it and whatever its reason says', async () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('PASS', '{"pass": true}', '{', '}', '```'));
  await fc.assert(
    fc.property(fc.array(line), fc.array(line), fc.constantFrom(0, 2), (before, words, indent) => {
      const veto = { pass: false, reason: words.join('\n') };
      expect(readVerdict(`${before.join('\n')}\n${JSON.stringify(veto, null, indent)}`)).toEqual(veto);
    }),
    { seed: 1 },
  );
});

test('nothing that follows a veto turns it into a pass', () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('PASS ./sum.test.js', '{"pass": true}', '{', '}', '```'));
  const veto = fc.constantFrom('FAIL: stubbed', '{"pass": false}', '{\n"pass": false\n}');
  fc.assert(
    fc.property(fc.array(line), veto, fc.array(line), (before, said, after) => {
      expect(readVerdict([...before, said, ...after].join('\n')).pass).toBe(false);
    }),
    { seed: 1 },
  );
});
