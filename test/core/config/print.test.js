import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printLoop } from '../../../src/core/config/print.ts';
import { loopOf } from './read.js';

test('defaults are left out', () => {
  const loop = loopOf('agent: { use: claude }\ndone: [npm test, { coverage: c, atLeast: 90 }]\ncaps: { time: 90m }');
  expect(printLoop(loop)).toBe(
    'agent: claude\ndone:\n  - run: npm test\n  - coverage: c\n    atLeast: 90%\ncaps: { time: 1h30m }\n',
  );
});

test('a printed loop reads back as itself', async () => {
  const tricky = fc.constantFrom('true', '1.10', '! a', '*a', 'a: b', 'a #b', 'a\nb', '"', 'null', '0x1', '- a');
  const text = fc.oneof(
    tricky,
    fc.string({ minLength: 1 }).filter((value) => value.trim()),
  );
  const some = (keys, requiredKeys = []) => fc.record(keys, { requiredKeys });
  const duration = fc.integer({ min: 1, max: 1e9 }).map((ms) => `${ms}ms`);
  const common = { timeout: duration, cwd: text };
  const body = { contains: text, equals: fc.constantFrom(null, 0, '', [], {}, false, '1', { a: [1.5] }) };
  const condition = fc.oneof(
    some({ run: text, repeat: fc.integer({ min: 1, max: 9 }), ...body, ...common }, ['run']),
    some({ file: text, ...body, ...common }, ['file']),
    some({ http: fc.constant('http://a/'), status: fc.constantFrom(200, 404), start: text }, ['http']),
    some({ number: text, atMost: fc.constantFrom(0, -1.5, 1e21, 1e-7) }, ['number', 'atMost']),
    some({ coverage: text, atLeast: fc.constantFrom('0.5%', 90) }, ['coverage', 'atLeast']),
  );
  const file = some(
    {
      done: fc.array(condition, { minLength: 1, maxLength: 3 }),
      goal: text,
      agent: some({ use: fc.constant('codex'), model: text, args: fc.array(text) }, ['model']),
      checker: fc.oneof(fc.constant('off'), some({ command: text }, ['command'])),
      caps: some({ cost: fc.constantFrom(0.01, 5), turnTime: duration, tokens: fc.constant('2M') }),
      env: some({ A: text }),
      worktree: fc.boolean(),
      schedule: some({ cron: fc.constant('*/5 * * * *'), dailyCost: fc.constant(2) }, ['cron']),
    },
    ['done'],
  );
  const property = fc.property(file, (keys) => {
    const loop = loopOf(JSON.stringify(keys));
    expect(loopOf(printLoop(loop))).toEqual(loop);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
